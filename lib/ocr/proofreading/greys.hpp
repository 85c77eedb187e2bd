#pragma once

#include "ocr/layout/scan.hpp"

namespace gpuimg {

constexpr int64_t kBlur = 2;  // pixels from a mark to clean paper

// The darkest and the lightest of a mark and a margin around it; a negative one leaves out its rim.
inline std::pair<int, int> greys_of(const Box &mark, int64_t margin, const Scan &page) {
  const View shape = layout::shape_of(page);
  const int64_t right = std::min(mark.left + mark.width + margin, shape.width);
  const int64_t bottom = std::min(mark.top + mark.height + margin, shape.height);
  std::pair<int, int> greys(layout::kWhite, 0);
  for (int64_t y = std::max<int64_t>(mark.top - margin, 0); y < bottom; ++y) {
    for (int64_t x = std::max<int64_t>(mark.left - margin, 0); x < right; ++x) {
      const int grey = std::visit([&](const auto &pixels) { return layout::grey_at(pixels, x, y); }, page);
      greys = {std::min(greys.first, grey), std::max(greys.second, grey)};
    }
  }
  return greys;
}

}  // namespace gpuimg
