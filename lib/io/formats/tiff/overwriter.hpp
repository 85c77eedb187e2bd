// Writes a copy of an uncompressed TIFF file with new samples in place of the old. Every other byte stays
// where it was, so vendors' blocks that are reached by offsets, or by no tag at all, stay valid.
#pragma once

#include "io/format.hpp"

namespace gpuimg {

// Whether an output of this name can be made so.
bool can_overwrite_tiff(const Original &original, const std::string &name);

std::unique_ptr<Encoder> make_tiff_overwriter(const EncoderTarget &target);

}  // namespace gpuimg
