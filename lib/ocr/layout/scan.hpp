// What is the same for both kinds of Scan.
#pragma once

#include "core/page_layout.hpp"

namespace gpuimg::layout {

constexpr uint8_t kWhite = 255;

// The scan's size and resolution, as a view of 8-bit grey without samples.
inline View shape_of(const Scan &scan) {
  if (const auto *bitmap = std::get_if<Bitmap>(&scan)) {
    View shape = View::packed(nullptr, SampleType::u8, bitmap->width, bitmap->height);
    shape.x_dpi = bitmap->x_dpi;
    shape.y_dpi = bitmap->y_dpi;
    return shape;
  }
  return std::get<Image>(scan).view().packed_at(nullptr);
}

inline uint8_t grey_at(const Bitmap &page, int64_t x, int64_t y) {
  return page.is_black(x, y) ? 0 : kWhite;
}

inline uint8_t grey_at(const Image &page, int64_t x, int64_t y) {
  return *page.view().at<uint8_t>(x, y);
}

}  // namespace gpuimg::layout
