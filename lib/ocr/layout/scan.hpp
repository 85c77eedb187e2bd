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

inline void set_grey(Bitmap &page, int x, int y, int grey) {
  uint64_t &word = page.row(y)[x / 64];
  const uint64_t mask = uint64_t{1} << (x % 64);
  word = grey <= kWhite / 2 ? word | mask : word & ~mask;
}

inline void set_grey(Image &page, int x, int y, int grey) {
  *page.view().at<uint8_t>(x, y) = static_cast<uint8_t>(grey);
}

inline int64_t bytes_of(const Scan &scan) {
  const auto *bitmap = std::get_if<Bitmap>(&scan);
  return bitmap != nullptr ? std::ssize(bitmap->words) * int64_t{sizeof(uint64_t)}
                           : std::get<Image>(scan).view().slice_bytes();
}

}  // namespace gpuimg::layout
