#include "support/test_image.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

namespace testing {
namespace {

constexpr std::byte kGuard{0xA5};
constexpr int64_t kGuardBytes = 256;

template <class Visitor>
double with_type(int32_t type, const Visitor &visitor) {
  switch (type) {
    case GPUIMG_U8:
      return visitor(uint8_t{});
    case GPUIMG_I8:
      return visitor(int8_t{});
    case GPUIMG_U16:
      return visitor(uint16_t{});
    case GPUIMG_I16:
      return visitor(int16_t{});
    case GPUIMG_U32:
      return visitor(uint32_t{});
    case GPUIMG_I32:
      return visitor(int32_t{});
    case GPUIMG_F32:
      return visitor(float{});
    default:
      return visitor(double{});
  }
}

int64_t size_of(int32_t type) {
  return static_cast<int64_t>(with_type(type, [](auto zero) { return static_cast<double>(sizeof zero); }));
}

}  // namespace

bool is_float(int32_t type) {
  return type == GPUIMG_F32 || type == GPUIMG_F64;
}

double saturate(double value, int32_t type) {
  return is_float(type) ? value : with_type(type, [&](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    return std::isnan(value) ? 0 : std::clamp<double>(value, Limits::lowest(), Limits::max());
  });
}

TestImage::TestImage(const Shape &shape) : shape_(shape) {
  strides_.c = size_of(shape.type);
  strides_.x = strides_.c * shape.channels;
  strides_.y = strides_.x * shape.width;
  strides_.z = strides_.y * shape.height;
  allocate(strides_.z * shape.depth, 0);
}

TestImage::TestImage(const Shape &shape, Random &random) : TestImage(shape) {
  if (random.one_in(3)) {
    return;
  }
  std::array<std::pair<int64_t *, int64_t>, 4> axes = {{{&strides_.c, shape.channels},
                                                        {&strides_.x, shape.width},
                                                        {&strides_.y, shape.height},
                                                        {&strides_.z, shape.depth}}};
  const bool exotic = random.one_in(2);
  if (exotic) {
    std::swap(axes[random.between(0, 3)], axes[random.between(0, 3)]);
  }
  const int64_t size = size_of(shape.type);
  int64_t extent = size;
  int64_t lead = random.between(0, 5) * size;
  for (const auto &[stride, length] : axes) {
    const bool may_vary = exotic || stride == &strides_.y || stride == &strides_.z;
    *stride = extent + (may_vary && random.one_in(2) ? random.between(1, 4) * size : 0);
    extent = *stride * length;
    if (may_vary && random.one_in(4)) {
      lead += (length - 1) * *stride;
      *stride = -*stride;
    }
  }
  allocate(extent, lead);
}

void TestImage::allocate(int64_t extent, int64_t lead) {
  bytes_.assign(extent + 2 * kGuardBytes, kGuard);
  offset_ = kGuardBytes + lead;
}

gpuimg_image TestImage::image() {
  gpuimg_image image;
  gpuimg_image_init(&image, sizeof image, bytes_.data(), shape_.type, shape_.width, shape_.height,
                    static_cast<int32_t>(shape_.channels));
  image.offset = offset_;
  image.depth = shape_.depth;
  image.channel_stride = strides_.c;
  image.x_stride = strides_.x;
  image.y_stride = strides_.y;
  image.z_stride = strides_.z;
  image.has_alpha = has_alpha ? 1 : 0;
  return image;
}

int64_t TestImage::position(const Place &place) const {
  return offset_ + place.x * strides_.x + place.y * strides_.y + place.z * strides_.z + place.c * strides_.c;
}

double TestImage::get(const Place &place) const {
  return with_type(shape_.type, [&](auto sample) {
    std::memcpy(&sample, &bytes_[position(place)], sizeof sample);
    return static_cast<double>(sample);
  });
}

void TestImage::set(const Place &place, double value) {
  const double stored = is_float(shape_.type) ? value : std::rint(saturate(value, shape_.type));
  with_type(shape_.type, [&](auto zero) {
    const auto sample = static_cast<decltype(zero)>(stored);
    std::memcpy(&bytes_[position(place)], &sample, sizeof sample);
    return stored;
  });
}

void TestImage::for_each(const std::function<void(const Place &)> &visit) const {
  for (int64_t z = 0; z < shape_.depth; ++z) {
    for (int64_t y = 0; y < shape_.height; ++y) {
      for (int64_t x = 0; x < shape_.width; ++x) {
        for (int64_t c = 0; c < shape_.channels; ++c) {
          visit({x, y, z, c});
        }
      }
    }
  }
}

void TestImage::fill(const std::function<double(const Place &)> &value) {
  for_each([&](const Place &place) { set(place, value(place)); });
}

bool TestImage::guards_intact() const {
  std::vector<std::byte> without_samples = bytes_;
  const int64_t size = size_of(shape_.type);
  for_each([&](const Place &place) { std::fill_n(&without_samples[position(place)], size, kGuard); });
  return std::all_of(without_samples.begin(), without_samples.end(),
                     [](std::byte byte) { return byte == kGuard; });
}

}  // namespace testing
