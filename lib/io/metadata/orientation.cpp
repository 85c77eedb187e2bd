#include "io/metadata/orientation.hpp"

#include <utility>

#include "io/formats/tiff/directory.hpp"

namespace gpuimg {

int exif_orientation(std::string_view exif) {
  constexpr uint16_t kOrientationTag = 274;
  constexpr std::string_view kPreface("Exif\0\0", 6);
  exif.remove_prefix(exif.starts_with(kPreface) ? kPreface.size() : 0);
  if (exif.empty()) {
    return 1;
  }
  const InputFile block(std::vector<uint8_t>(exif.begin(), exif.end()), {});
  const std::optional<TiffDirectory> directory = TiffDirectory::first(block);
  return directory ? to_sample<int16_t>(directory->number(kOrientationTag, 1)) : 1;
}

View upright_view(View view, int orientation) {
  if (is_upright(orientation)) {
    return view;
  }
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
  return view;
}

Image make_upright(Image stored, int orientation) {
  if (is_upright(orientation)) {
    return stored;
  }
  // In narrow columns, so that a quarter turn finds the stored rows still in cache.
  constexpr int64_t kColumnWidth = 128;
  const View view = upright_view(stored.view(), orientation);
  Image upright(view);
  for (int64_t x = 0; x < view.width; x += kColumnWidth) {
    const auto column = [&](View part) {
      part.offset += x * part.x_stride;
      part.width = std::min(kColumnWidth, part.width - x);
      return part;
    };
    copy_samples(column(view), column(upright.view()));
  }
  return upright;
}

View stored_shape(const View &upright, int orientation) {
  return upright_view(upright, orientation).packed_at(nullptr);
}

Image as_stored(const View &upright, int orientation) {
  Image stored(stored_shape(upright, orientation));
  copy_samples(upright, upright_view(stored.view(), orientation));
  return stored;
}

}  // namespace gpuimg
