#pragma once

#include <vector>

#include "ocr/layout/ink/ground.hpp"

namespace gpuimg::layout {

// How the letters on a ground differ from it. Shadowed ones are light, and the dark beside them has any hue.
enum class InkKind : uint8_t { dark, light, shadowed, any };

// Measures how much ink each pixel on a ground has, in grey levels. Luma counts most, since JPEG stores it
// more sharply than hue. Around light letters, what is darker than the ground is their outline, and no ink.
class InkMeter {
 public:
  // For the pixels of `page` within `area`.
  InkMeter(const View &page, const Ground &ground, InkKind kind, const Rect &area);

  // The ink of the run's pixels, until the next call.
  const uint8_t *measure(const Run &run);

 private:
  const View &page_;
  const Ground &ground_;
  InkKind kind_;
  Rect area_;
  const Colour *cells_ = nullptr;  // the row of the ground that `under_` shows
  std::vector<uint8_t> under_;     // its luma, red, green and blue for each column
  std::vector<uint8_t> inks_;
};

}  // namespace gpuimg::layout
