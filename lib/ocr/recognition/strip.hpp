#pragma once

#include "core/page_layout.hpp"
#include "interface/lines.hpp"

namespace gpuimg {

// The most pixels a side of a page that lines are cut from: positions have 8 bits of fraction.
constexpr int64_t kMaxScanSide = int64_t{1} << 20;

PagePixels pixels_of(const Scan &scan);

// The line for a network of this height. Its page and first step are left to the batch. `more_margin` is
// added above and below, as a share of its height.
Strip strip_of(const TextLine &line, int height, bool inverted, double more_margin);

// Where a step of the strip begins on the page.
double x_of_step(const Strip &strip, double step);
// The other way round.
double step_of_x(const Strip &strip, double x);

// Gives the steps of one strip those of another at the same places.
void move_steps(std::span<int32_t> steps, const Strip &from, const Strip &to);

}  // namespace gpuimg
