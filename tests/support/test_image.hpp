#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "gpuimg.h"

namespace testing {

// The same numbers with every standard library, which its distributions do not promise.
class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  int64_t between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(engine_()) % (most - least + 1);
  }
  double real(double least, double most) {
    return least + (most - least) * static_cast<double>(engine_()) * 0x1p-32;
  }
  bool one_in(int odds) { return between(1, odds) == 1; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, static_cast<int64_t>(choices.size()) - 1)];
  }

 private:
  std::mt19937 engine_;
};

struct Shape {
  int64_t width = 1;
  int64_t height = 1;
  int64_t depth = 1;
  int64_t channels = 1;
  int32_t type = GPUIMG_U8;
};

struct Place {
  int64_t x = 0;
  int64_t y = 0;
  int64_t z = 0;
  int64_t c = 0;
};

// Host samples among guard bytes, which lie before, after and in every gap of the layout.
class TestImage {
 public:
  explicit TestImage(const Shape &shape);  // packed
  // Packed, or with padded, mirrored and reordered axes.
  TestImage(const Shape &shape, Random &random);

  [[nodiscard]] const Shape &shape() const { return shape_; }
  [[nodiscard]] gpuimg_image image();
  [[nodiscard]] std::vector<std::byte> &bytes() { return bytes_; }

  [[nodiscard]] double get(const Place &place) const;
  // Integers are rounded and saturated.
  void set(const Place &place, double value);
  void for_each(const std::function<void(const Place &)> &visit) const;
  void fill(const std::function<double(const Place &)> &value);
  [[nodiscard]] bool guards_intact() const;

  bool has_alpha = false;

 private:
  [[nodiscard]] int64_t position(const Place &place) const;
  void allocate(int64_t extent, int64_t lead);

  Shape shape_;
  Place strides_;
  int64_t offset_ = 0;
  std::vector<std::byte> bytes_;
};

bool is_float(int32_t type);
// The value as a sample of `type` would hold it, but without rounding.
double saturate(double value, int32_t type);

}  // namespace testing
