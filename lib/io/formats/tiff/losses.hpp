#pragma once

#include "io/format.hpp"

namespace gpuimg {

// Decoder::losses for TIFF.
Losses tiff_losses(const Original &original, const OutputKind &output);

}  // namespace gpuimg
