#include "denoise/automatic/treatments.hpp"
#include "denoise/noise_spectrum.hpp"

namespace gpuimg::vsnr {
namespace {

Area without_objects(Plane &plane, const Treatment &streaks, const SampleCurve &curve) {
  constexpr int64_t kMeasuredRows = 24;
  const double angle = radians(streaks.degrees);
  const auto whole = [](double pixels) { return static_cast<i32>(std::lround(pixels)); };
  ObjectSearch search{.pitch = plane.pitch(false),
                      .width = static_cast<i32>(plane.width(false)),
                      .height = static_cast<i32>(plane.height(false)),
                      .dx = whole(-3 * std::sin(angle)),
                      .dy = whole(3 * std::cos(angle)),
                      .far_x = whole(-6 * std::sin(angle)),
                      .far_y = whole(6 * std::cos(angle)),
                      .is_log = curve.log ? 1 : 0,
                      .row_step = static_cast<i32>(divide_up(plane.height(false), kMeasuredRows)),
                      .dark = static_cast<float>(-curve.shift),
                      .least = static_cast<float>(curve.floor)};
  const int64_t rows = search.height / search.row_step;
  plane.bench.reserve(Area::results, rows * search.pitch);
  plane.bench.run({StripeKernel::measure_objects, search.width, rows, plane.to_change(false), Area::results},
                  search);
  const float *measured = plane.bench.download(rows * search.pitch);
  // Objects would raise the mean, and their faint rims would then stay in. So each round leaves more out.
  search.most = INFINITY;
  for (const double times_the_mean : {2.5, 4.0, 4.0, 4.0}) {
    double sum = 0;
    double count = 0;
    for (int64_t y = 0; y < rows; ++y) {
      for (const float change : std::span(measured + y * search.pitch, search.width)) {
        sum += change <= search.most ? change : 0;
        count += change <= search.most ? 1 : 0;
      }
    }
    // Rounded, so that the devices' last bits do not move it.
    search.most = static_cast<float>(to_digits(times_the_mean * sum / std::max(count, 1.0), 2));
  }
  plane.bench.run(
      {StripeKernel::hide_objects, search.width, search.height, plane.to_change(false), plane.spare(false)},
      search);
  return plane.spare(false);
}

}  // namespace

int remove_streaks(Context &context, Plane &plane, const Treatment &streaks, const Grid &grid,
                   DenoiseJob job) {
  if (streaks.level == 0 || job.steps == 0) {
    return 0;
  }
  const Levels &levels = plane.levels;
  const double dark = levels.of_sample(streaks.dark);
  job.curve = streaks.log != 0 ? SampleCurve{true, -dark, std::max(levels.high - dark, levels.high) / 256}
                               : SampleCurve{};
  job.offset = job.curve.floored(0);
  job.scale = std::max(job.curve.floored(levels.high) - job.offset, 1e-3);
  job.weight = streaks.level * (streaks.log != 0 ? 1 : levels.units.scale) / job.scale;
  job.limit = {};
  // A filter a little shorter than the streaks does best. Those that multiply, as curtains do, begin abruptly
  // and need a shorter one still.
  const double length = (streaks.log != 0 ? 0.48 : 0.68) * streaks.length;
  job.spectrum = streak_spectrum(context, {streaks.width, length, streaks.degrees}, grid);
  return plane.bench.solve(job, without_objects(plane, streaks, job.curve), plane.to_change(false),
                           plane.width(false), plane.height(false), plane.pitch(false));
}

}  // namespace gpuimg::vsnr
