// One pixel of an 8-bit page, grey or RGB.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "core/view.hpp"

namespace gpuimg::layout {

struct Colour {
  int red = 0;
  int green = 0;
  int blue = 0;

  [[nodiscard]] int luma() const { return (77 * red + 150 * green + 29 * blue + 128) >> 8; }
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
