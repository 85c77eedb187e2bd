#pragma once

#include "core/page_layout.hpp"

namespace gpuimg {

// The page in 8-bit RGB, with what was read drawn on it: baselines in green, blocks in blue, numbered and
// joined in reading order, and doubtful words tinted red. What could not be read is framed in orange.
Image draw_preview(const Scan &page, const TextElement &text, const std::vector<Box> &unread);

}  // namespace gpuimg
