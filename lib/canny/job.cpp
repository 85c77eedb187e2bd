#include "canny/job.hpp"

#include <tuple>

#include "core/recent_cache.hpp"

namespace gpuimg {
namespace {

constexpr double kLargestSigma = 128;

Taps gradient_taps(int aperture) {
  switch (aperture) {
    case 3:
      return {1, 0, {-1, 0, 1}, {1, 2, 1}};
    case 5:
      return {2, 0, {-1, -2, 0, 2, 1}, {1, 4, 6, 4, 1}};
    case 7:
      return {3, 4, {-1, -4, -5, 0, 5, 4, 1}, {1, 6, 15, 20, 15, 6, 1}};
    case GPUIMG_APERTURE_SCHARR:
      return {1, 0, {-1, 0, 1}, {3, 10, 3}};
    default:
      fail(GPUIMG_ERROR_ARGUMENT, "the aperture is ", aperture, "; it must be 3, 5, 7 or Scharr");
  }
}

// A pixel that survives thinning has a positive magnitude, so every negative threshold acts as 0.
int32_t integer_threshold(double threshold, const CannyJob &job) {
  constexpr double kLargestL2 = 32767;
  double value = std::max(std::ldexp(threshold, -job.taps.shift), 0.0);
  if (job.l2) {
    value = std::min(value, kLargestL2);
    value *= value;
  }
  return static_cast<int32_t>(std::min<double>(value, INT32_MAX));
}

float real_threshold(double threshold, const CannyJob &job) {
  const double value = std::max(threshold, 0.0);
  return static_cast<float>(
      std::min<double>(job.l2 ? value * value : value, std::numeric_limits<float>::max()));
}

struct BlurCache : RecentCache<std::tuple<double, int64_t, int64_t>, const Blur> {
  BlurCache() : RecentCache(8) {}
};

// Cut off at four sigmas, and weighted over what lies inside the frame, as scikit-image's.
std::unique_ptr<Blur> design_blur(double sigma, int64_t width, int64_t height) {
  auto blur = std::make_unique<Blur>(Blur{new_table_id(), static_cast<int>(std::lround(4 * sigma))});
  std::vector<double> sums;  // of the weights up to each distance
  for (int k = 0; k <= blur->radius; ++k) {
    blur->table.push_back(static_cast<float>(std::exp(-std::pow(k / sigma, 2) / 2)));
    sums.push_back(blur->table.back() + (k > 0 ? sums.back() : 0));
  }
  for (const int64_t size : {width, height}) {
    for (int64_t i = 0; i < size; ++i) {
      const double inside =
          sums[std::min<int64_t>(i, blur->radius)] + sums[std::min<int64_t>(size - 1 - i, blur->radius)] - 1;
      blur->table.push_back(static_cast<float>(1 / inside));
    }
  }
  return blur;
}

void check_frames(const CannySettings &settings, const View &in, std::string_view name) {
  check_argument(!settings.gradients || in.channels == 2, "gradients need two channels, gx and gy, but ",
                 name, " has ", in.channels);
  check_argument(!settings.gradients || !in.has_alpha, "gradients need two channels, but the second of ",
                 name, " is alpha");
  if (const auto &mask = settings.mask) {
    check_argument(mask->width == in.width && mask->height == in.height, "the mask is ", mask->width, " x ",
                   mask->height, ", but ", name, " is ", in.width, " x ", in.height);
    check_argument(mask->memory == in.memory, "the mask and ", name, " are in different kinds of memory");
  }
  if (settings.on_points != nullptr && in.memory != Memory::host) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "points need ", name, " in host memory; copy it there first");
  }
}

}  // namespace

void check_settings(const CannySettings &settings) {
  gradient_taps(settings.aperture);
  if (const auto &given = settings.thresholds) {
    check_argument(!std::isnan(given->low), "the low threshold is NaN");
    check_argument(!std::isnan(given->high), "the high threshold is NaN");
    check_argument(!settings.quantiles ||
                       (std::min(given->low, given->high) >= 0 && std::max(given->low, given->high) <= 1),
                   "the quantiles are ", given->low, " and ", given->high, "; they must be from 0 to 1");
  }
  check_argument(!settings.quantiles || settings.thresholds,
                 "quantiles need a low and a high value, such as 0.8 and 0.9");
  check_argument(settings.sigma >= 0 && settings.sigma <= kLargestSigma, "sigma is ", settings.sigma,
                 "; it must be from 0 to ", kLargestSigma);
  check_argument(!settings.gradients || settings.sigma == 0,
                 "sigma cannot blur gradients; blur the image before taking them");
  if (const auto &mask = settings.mask) {
    check_argument(sample_size(mask->type) == 1 && mask->channels == 1 && mask->depth == 1,
                   "the mask must be one plane of 8-bit samples");
  }
}

CannyJob make_canny_job(Context &context, const CannySettings &settings, const View &in,
                        std::string_view name) {
  check_frames(settings, in, name);
  CannyJob job{
      .taps = settings.gradients ? Taps{} : gradient_taps(settings.aperture),
      .l2 = settings.l2,
      .in_floats = settings.sigma > 0 || in.type != (settings.gradients ? SampleType::i16 : SampleType::u8),
      .mask = settings.mask ? &*settings.mask : nullptr};
  if (settings.sigma > 0) {
    job.blur = context.state<BlurCache>().get({settings.sigma, in.width, in.height}, [&] {
      return design_blur(settings.sigma, in.width, in.height);
    });
  }
  return job;
}

void set_thresholds(CannyJob &job, Thresholds thresholds) {
  const auto [low, high] = std::minmax(thresholds.low, thresholds.high);
  job.low = integer_threshold(low, job);
  job.high = integer_threshold(high, job);
  job.real_low = real_threshold(low, job);
  job.real_high = real_threshold(high, job);
}

}  // namespace gpuimg
