#pragma once

#include <bit>
#include <cstdint>

namespace gpuimg {

inline float half_to_float(uint16_t half) {
  const uint32_t sign = static_cast<uint32_t>(half >> 15) << 31;
  const uint32_t rest = half & 0x7FFFU;
  if (rest < 0x400) {  // subnormal
    return std::bit_cast<float>(sign | std::bit_cast<uint32_t>(static_cast<float>(rest) * 0x1p-24F));
  }
  const uint32_t bias = rest >= 0x7C00 ? 255 - 31 : 127 - 15;
  return std::bit_cast<float>(sign | ((rest << 13) + (bias << 23)));
}

}  // namespace gpuimg
