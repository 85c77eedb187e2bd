#include "canny/job.hpp"

namespace gpuimg {
namespace {

CannyJob gradient_taps(int aperture) {
  switch (aperture) {
    case 3:
      return {1, {-1, 0, 1}, {1, 2, 1}};
    case 5:
      return {2, {-1, -2, 0, 2, 1}, {1, 4, 6, 4, 1}};
    case 7:
      return {3, {-1, -4, -5, 0, 5, 4, 1}, {1, 6, 15, 20, 15, 6, 1}, 4};
    case GPUIMG_APERTURE_SCHARR:
      return {1, {-1, 0, 1}, {3, 10, 3}};
    default:
      fail(GPUIMG_ERROR_ARGUMENT, "the aperture is ", aperture, "; it must be 3, 5, 7 or Scharr");
  }
}

// A pixel that survives thinning has a positive magnitude, so every negative threshold acts as 0.
int32_t integer_threshold(double threshold, const CannyJob &job) {
  constexpr double kLargestL2 = 32767;
  double value = std::max(std::ldexp(threshold, -job.shift), 0.0);
  if (job.l2) {
    value = std::min(value, kLargestL2);
    value *= value;
  }
  return static_cast<int32_t>(std::min<double>(value, INT32_MAX));
}

}  // namespace

CannyJob make_canny_job(const CannySettings &settings) {
  check_argument(!std::isnan(settings.low), "the low threshold is NaN");
  check_argument(!std::isnan(settings.high), "the high threshold is NaN");
  CannyJob job = gradient_taps(settings.aperture);
  job.l2 = settings.l2;
  job.low = integer_threshold(std::min(settings.low, settings.high), job);
  job.high = integer_threshold(std::max(settings.low, settings.high), job);
  return job;
}

}  // namespace gpuimg
