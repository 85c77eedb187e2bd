#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/error.hpp"

namespace gpuimg {

enum class SampleType : int32_t {
  u8 = GPUIMG_U8,
  u16 = GPUIMG_U16,
  f32 = GPUIMG_F32,
  f64 = GPUIMG_F64,
  i8 = GPUIMG_I8,
  i16 = GPUIMG_I16,
  u32 = GPUIMG_U32,
  i32 = GPUIMG_I32,
};

constexpr bool is_sample_type(int32_t value) {
  return value >= GPUIMG_U8 && value <= GPUIMG_I32;
}

// Calls visitor with a zero of the C++ type that `type` stands for.
template <class Visitor>
decltype(auto) visit_sample_type(SampleType type, Visitor &&visitor) {
  switch (type) {
    case SampleType::u8:
      return visitor(uint8_t{});
    case SampleType::u16:
      return visitor(uint16_t{});
    case SampleType::f32:
      return visitor(float{});
    case SampleType::f64:
      return visitor(double{});
    case SampleType::i8:
      return visitor(int8_t{});
    case SampleType::i16:
      return visitor(int16_t{});
    case SampleType::u32:
      return visitor(uint32_t{});
    case SampleType::i32:
      return visitor(int32_t{});
  }
  fail(GPUIMG_ERROR_INTERNAL, "unknown sample type");
}

inline int64_t sample_size(SampleType type) {
  return visit_sample_type(type, [](auto zero) { return static_cast<int64_t>(sizeof zero); });
}

// "8-bit", "signed 16-bit", "32-bit float"
inline std::string sample_name(SampleType type) {
  return visit_sample_type(type, [](auto zero) {
    using T = decltype(zero);
    constexpr bool is_float = std::is_floating_point_v<T>;
    return join(std::is_signed_v<T> && !is_float ? "signed " : "", 8 * sizeof zero, "-bit",
                is_float ? " float" : "");
  });
}

// Integers are rounded, halves to even, and saturated; NaN becomes 0.
template <class T>
T to_sample(double value) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(value);
  } else {
    constexpr auto lowest = static_cast<double>(std::numeric_limits<T>::min());
    constexpr auto highest = static_cast<double>(std::numeric_limits<T>::max());
    return std::isnan(value) ? T{0} : static_cast<T>(std::rint(std::clamp(value, lowest, highest)));
  }
}

}  // namespace gpuimg
