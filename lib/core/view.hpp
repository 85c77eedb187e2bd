#pragma once

#include <cstddef>
#include <cstdint>

#include "core/sample.hpp"

namespace gpuimg {

enum class Memory : int32_t {
  host = GPUIMG_MEMORY_HOST,
  cuda = GPUIMG_MEMORY_CUDA,
  opencl = GPUIMG_MEMORY_OPENCL,
};

// Widths and heights fit an int with room for padding and halos.
constexpr int64_t kMaxSide = int64_t{1} << 30;

// Bytes [begin, end), counted from a view's data.
struct Extent {
  int64_t begin = 0;
  int64_t end = 0;
};

// A gpuimg_image that has been checked. An axis of length 1 has the stride that packing would give it.
struct View {
  void *data = nullptr;
  int64_t offset = 0;
  int64_t width = 0;
  int64_t height = 0;
  int64_t depth = 1;
  int64_t channels = 1;
  int64_t channel_stride = 0;
  int64_t x_stride = 0;
  int64_t y_stride = 0;
  int64_t z_stride = 0;
  SampleType type = SampleType::u8;
  Memory memory = Memory::host;
  bool has_alpha = false;
  double x_dpi = 0;
  double y_dpi = 0;

  // Interleaved host memory without gaps.
  static View packed(void *data, SampleType type, int64_t width, int64_t height, int64_t channels = 1,
                     int64_t depth = 1);
  // The same shape, type and resolution, packed at `target`.
  [[nodiscard]] View packed_at(void *target) const;

  [[nodiscard]] View slices(int64_t first, int64_t count) const;
  [[nodiscard]] View slice(int64_t z) const { return slices(z, 1); }
  [[nodiscard]] View channel(int64_t c) const;

  [[nodiscard]] int64_t colour_channels() const { return channels - (has_alpha ? 1 : 0); }
  [[nodiscard]] int64_t row_bytes() const { return width * channels * sample_size(type); }
  [[nodiscard]] int64_t slice_bytes() const { return row_bytes() * height; }
  [[nodiscard]] bool has_packed_rows() const;
  [[nodiscard]] bool is_packed() const;
  [[nodiscard]] bool same_slice_format(const View &other) const;
  [[nodiscard]] Extent extent() const;

  // Host memory only.
  template <class T = std::byte>
  [[nodiscard]] T *at(int64_t x, int64_t y, int64_t z = 0, int64_t c = 0) const {
    const int64_t bytes = offset + c * channel_stride + x * x_stride + y * y_stride + z * z_stride;
    return reinterpret_cast<T *>(static_cast<std::byte *>(data) + bytes);
  }
};

// Between host views of one shape and type.
void copy_samples(const View &from, const View &to);

// Row y of the first slice and channel of a host view, as doubles. Writing converts as to_sample does.
void read_row(const View &view, int64_t y, double *values);
void write_row(const double *values, const View &view, int64_t y);

constexpr int64_t divide_up(int64_t value, int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr int64_t round_up(int64_t value, int64_t multiple) {
  return divide_up(value, multiple) * multiple;
}

}  // namespace gpuimg
