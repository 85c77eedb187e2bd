// Conversions between the ways that files hold colour. All views are packed.
#pragma once

#include <vector>

#include "core/image.hpp"

namespace gpuimg {

// White, and full opacity.
template <class T>
constexpr double kFullScale = std::is_floating_point_v<T> ? 1.0 : std::numeric_limits<T>::max();

// A level from 0 to `top`, as one from 0 to 255.
constexpr uint8_t spread(int64_t level, int64_t top) {
  return static_cast<uint8_t>((std::min(level, top) * 255 + top / 2) / top);
}

// Luma of the first three channels, or else the first channel. Alpha is dropped.
Image to_grey(const View &page);

// Four inks, and perhaps alpha, without colour management. Adobe's JPEG files store 255 for no ink.
Image cmyk_to_rgb(const View &page, bool inverted);

void unpremultiply(const View &page);

// Whether a table's colours change gradually, as those that show measured values do. A palette's have no
// order. `table` is as FileMetadata::colour_table.
bool is_smooth_table(const std::vector<uint16_t> &table);

}  // namespace gpuimg
