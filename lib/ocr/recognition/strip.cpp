#include "ocr/recognition/strip.hpp"

#include <algorithm>
#include <bit>

namespace gpuimg {

PagePixels pixels_of(const Scan &scan) {
  static_assert(std::endian::native == std::endian::little, "a Bitmap's words are read as bytes");
  if (const auto *bitmap = std::get_if<Bitmap>(&scan)) {
    return {reinterpret_cast<const uint8_t *>(bitmap->words.data()),
            {0, static_cast<i32>(bitmap->row_words() * 8), static_cast<i32>(bitmap->width),
             static_cast<i32>(bitmap->height), 1}};
  }
  const View &grey = std::get<Image>(scan).view();
  return {
      grey.at<const uint8_t>(0, 0),
      {0, static_cast<i32>(grey.y_stride), static_cast<i32>(grey.width), static_cast<i32>(grey.height), 0}};
}

Strip strip_of(const TextLine &line, int height, bool inverted, double more_margin) {
  static_assert(TextLine::kKnots == STRIP_KNOTS);
  // Nothing is legible at less than this, and enlarging it further would only cost time.
  constexpr double kLeastPitch = 0.125;
  constexpr auto kFar = static_cast<double>(kMaxScanSide);
  const double margin = more_margin * (line.above + line.below);
  const double pitch =
      std::clamp((line.above + line.below + 2 * margin) / height, kLeastPitch, kFar / 4 / height);
  Strip strip{.left = static_cast<i32>(line.left),
              .pitch = static_cast<i32>(std::lround(pitch * int{PITCH_ONE})),
              .knot_step = static_cast<i32>(divide_up(line.width, STRIP_KNOTS - 1)),
              .inverted = inverted ? 1 : 0,
              .steps = static_cast<i32>(
                  std::max(std::lround(static_cast<double>(line.width) / pitch / int{POOL}), 1L))};
  for (int knot = 0; knot < STRIP_KNOTS; ++knot) {
    const double top = line.baseline_at(strip.left + knot * strip.knot_step) - line.above - margin;
    strip.top[knot] = static_cast<i32>(std::lround(std::clamp(top, -kFar, kFar) * int{SUBPIXELS}));
  }
  return strip;
}

double x_of_step(const Strip &strip, double step) {
  return strip.left + step * int{POOL} * strip.pitch / int{PITCH_ONE};
}

double step_of_x(const Strip &strip, double x) {
  return (x - strip.left) / (x_of_step(strip, 1) - strip.left);
}

void move_steps(std::span<int32_t> steps, const Strip &from, const Strip &to) {
  for (int32_t &step : steps) {
    step = static_cast<int32_t>(std::lround(step_of_x(to, x_of_step(from, step))));
  }
}

}  // namespace gpuimg
