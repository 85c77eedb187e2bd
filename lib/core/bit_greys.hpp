#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace gpuimg {

// Eight pixels of a Bitmap as 8-bit grey.
inline constexpr auto kGreysOfByte = [] {
  std::array<std::array<uint8_t, 8>, 256> greys{};
  for (size_t bits = 0; bits < greys.size(); ++bits) {
    for (size_t bit = 0; bit < 8; ++bit) {
      greys[bits][bit] = ((bits >> bit) & 1) != 0 ? 0 : 255;
    }
  }
  return greys;
}();

}  // namespace gpuimg
