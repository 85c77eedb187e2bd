// One pixel of an 8-bit page, grey or RGB.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "core/view.hpp"

namespace gpuimg::layout {

// In 16 bits, so that loops over it are vectorised well.
inline uint8_t luma_of(uint8_t red, uint8_t green, uint8_t blue) {
  return static_cast<uint8_t>(static_cast<uint16_t>(77 * red + 150 * green + 29 * blue + 128) >> 8);
}

inline uint8_t step_between(uint8_t a, uint8_t b) {
  return static_cast<uint8_t>(std::max(a, b) - std::min(a, b));
}

struct Colour {
  int red = 0;
  int green = 0;
  int blue = 0;

  [[nodiscard]] int luma() const {
    return luma_of(static_cast<uint8_t>(red), static_cast<uint8_t>(green), static_cast<uint8_t>(blue));
  }
  [[nodiscard]] int brightest() const { return std::max({red, green, blue}); }
  [[nodiscard]] int darkest() const { return std::min({red, green, blue}); }
  // In the channel that differs most.
  [[nodiscard]] int distance(const Colour &other) const {
    return std::max({std::abs(red - other.red), std::abs(green - other.green), std::abs(blue - other.blue)});
  }
  Colour operator-(const Colour &other) const {
    return {red - other.red, green - other.green, blue - other.blue};
  }
};

inline Colour colour_at(const View &page, int x, int y) {
  const auto *pixel = page.at<uint8_t>(x, y);
  return page.channels == 1 ? Colour{pixel[0], pixel[0], pixel[0]} : Colour{pixel[0], pixel[1], pixel[2]};
}

}  // namespace gpuimg::layout
