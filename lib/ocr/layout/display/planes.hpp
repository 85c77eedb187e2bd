// Ways to see a page in which letters of one kind are dark.
#pragma once

#include <span>

#include "core/page_layout.hpp"

namespace gpuimg::layout {

enum class Plane : uint8_t {
  dark,   // luma
  light,  // its negative
  white,  // the negative of the darkest channel, which tells white from pale colours
  vivid,  // the negative of the saturation
};

// Of every `step`th pixel of row y from `left` on, all within the page. Here an Image may be RGB.
void read_plane(const Scan &page, Plane plane, int y, int left, int step, std::span<uint8_t> out);

}  // namespace gpuimg::layout
