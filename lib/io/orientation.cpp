#include "io/orientation.hpp"

#include <utility>

namespace gpuimg {

int exif_orientation(std::span<const uint8_t> exif) {
  constexpr uint32_t kOrientationTag = 274;
  constexpr uint32_t kShortType = 3;
  constexpr uint64_t kEntryBytes = 12;
  // Reads 0 beyond the end.
  const auto number = [exif](uint64_t offset, int bytes) {
    uint32_t value = 0;
    for (int i = 0; i < bytes && offset + bytes <= exif.size(); ++i) {
      value = value << 8 | exif[offset + (exif[0] == 'M' ? i : bytes - 1 - i)];
    }
    return value;
  };
  const uint64_t directory = number(4, 4);
  for (uint32_t i = 0; i < number(directory, 2); ++i) {
    const uint64_t entry = directory + 2 + i * kEntryBytes;
    if (number(entry, 2) == kOrientationTag) {
      return static_cast<int>(number(entry + 8, number(entry + 2, 2) == kShortType ? 2 : 4));
    }
  }
  return 1;
}

Image make_upright(Image stored, int orientation) {
  if (orientation < 2 || orientation > 8) {
    return stored;
  }
  View view = stored.view();
  if (orientation >= 5) {
    std::swap(view.width, view.height);
    std::swap(view.x_stride, view.y_stride);
    std::swap(view.x_dpi, view.y_dpi);
  }
  const int corner = (orientation - 1) % 4;  // where the first stored pixel belongs, clockwise from top left
  if (corner == 1 || corner == 2) {
    view.offset += (view.width - 1) * view.x_stride;
    view.x_stride = -view.x_stride;
  }
  if (corner >= 2) {
    view.offset += (view.height - 1) * view.y_stride;
    view.y_stride = -view.y_stride;
  }
  Image upright(view);
  copy_samples(view, upright.view());
  return upright;
}

}  // namespace gpuimg
