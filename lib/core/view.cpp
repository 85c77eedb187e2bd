#include "core/view.hpp"

#include <cstring>

#include "core/transpose.hpp"

namespace gpuimg {

View View::packed(void *data, SampleType type, int64_t width, int64_t height, int64_t channels,
                  int64_t depth) {
  View view;
  view.type = type;
  view.width = width;
  view.height = height;
  view.channels = channels;
  view.depth = depth;
  return view.packed_at(data);
}

View View::packed_at(void *target) const {
  View view = *this;
  view.data = target;
  view.offset = 0;
  view.memory = Memory::host;
  view.channel_stride = sample_size(type);
  view.x_stride = view.channel_stride * channels;
  view.y_stride = view.x_stride * width;
  view.z_stride = view.y_stride * height;
  return view;
}

View View::slices(int64_t first, int64_t count) const {
  View view = *this;
  view.offset += first * z_stride;
  view.depth = count;
  return view;
}

View View::channel(int64_t c) const {
  View view = *this;
  view.offset += c * channel_stride;
  view.channels = 1;
  view.channel_stride = sample_size(type);
  view.has_alpha = false;
  return view;
}

bool View::has_packed_rows() const {
  return channel_stride == sample_size(type) && x_stride == channel_stride * channels;
}

bool View::is_packed() const {
  return has_packed_rows() && y_stride == row_bytes() && (depth == 1 || z_stride == slice_bytes());
}

bool View::same_slice_format(const View &other) const {
  return width == other.width && height == other.height && channels == other.channels && type == other.type &&
         has_alpha == other.has_alpha;
}

Extent View::extent() const {
  Extent extent{offset, offset + sample_size(type)};
  for (const int64_t reach : {(channels - 1) * channel_stride, (width - 1) * x_stride,
                              (height - 1) * y_stride, (depth - 1) * z_stride}) {
    (reach < 0 ? extent.begin : extent.end) += reach;
  }
  return extent;
}

void copy_samples(const View &from, const View &to) {
  const int64_t size = sample_size(from.type);
  if ((is_column_major(from) && to.x_stride == size) || (is_column_major(to) && from.x_stride == size)) {
    for (int64_t z = 0; z < from.depth; ++z) {
      for (int64_t c = 0; c < from.channels; ++c) {
        transpose_plane(from.slice(z).channel(c), to.slice(z).channel(c));
      }
    }
    return;
  }
  const bool by_rows = from.has_packed_rows() && to.has_packed_rows();
  visit_sample_type(from.type, [&](auto zero) {
    for (int64_t z = 0; z < from.depth; ++z) {
      for (int64_t y = 0; y < from.height; ++y) {
        if (by_rows) {
          std::memcpy(to.at(0, y, z), from.at(0, y, z), from.row_bytes());
          continue;
        }
        for (int64_t c = 0; c < from.channels; ++c) {
          for (int64_t x = 0; x < from.width; ++x) {
            std::memcpy(to.at(x, y, z, c), from.at(x, y, z, c), sizeof zero);
          }
        }
      }
    }
  });
}

void read_row(const View &view, int64_t y, double *values) {
  visit_sample_type(view.type, [&](auto zero) {
    const auto *row = view.at<decltype(zero)>(0, y);
    const int64_t step = view.x_stride / static_cast<int64_t>(sizeof zero);
    for (int64_t x = 0, width = view.width; x < width; ++x) {
      values[x] = static_cast<double>(row[x * step]);
    }
  });
}

void write_row(const double *values, const View &view, int64_t y) {
  visit_sample_type(view.type, [&](auto zero) {
    auto *row = view.at<decltype(zero)>(0, y);
    const int64_t step = view.x_stride / static_cast<int64_t>(sizeof zero);
    for (int64_t x = 0, width = view.width; x < width; ++x) {
      row[x * step] = to_sample<decltype(zero)>(values[x]);
    }
  });
}

}  // namespace gpuimg
