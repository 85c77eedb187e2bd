// Vertical text is set in tiers, often with no more between them than a character's room and a hairline. On
// the turned sheet such a rule is upright.
#pragma once

#include <vector>

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// The rules in short lengths, with their breaks bridged. Their bits are taken out of `blobs`, which are those
// of `ink`. `erased` are the upright rules that the ink no longer has.
std::vector<Rect> take_tier_rules(const Bitmap &ink, const std::vector<Rect> &erased,
                                  std::vector<Blob> &blobs);

}  // namespace gpuimg::layout
