#include "canny/job.hpp"

#include <tuple>

#include "core/recent_cache.hpp"

namespace gpuimg {
namespace {

constexpr double kLargestSigma = 128;
// A wider blur leaves such flat peaks that rounding to 16 bits would move faint edges.
constexpr int kLargestFixedRadius = 7;
static_assert(kLargestFixedRadius <= MAX_FIXED_RADIUS);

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
  const int fraction_bits = job.blur && job.blur->fixed ? job.blur->fixed->fraction_bits : 0;
  double value = std::max(std::ldexp(threshold, fraction_bits - job.taps.shift), 0.0);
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

struct BlurCache : RecentCache<std::tuple<double, int64_t, int64_t, bool>, const Blur> {
  BlurCache() : RecentCache(8) {}
};

double gaussian(int distance, double sigma) {
  return std::exp(-std::pow(distance / sigma, 2) / 2);
}

// Cut off at three sigmas, as OpenCV's for 8 bits. Empty if the blur is too wide for 16 bits, too narrow to
// show in them, or wider than the frame.
std::optional<FixedBlur> design_fixed_blur(double sigma, const View &frame) {
  constexpr u32 kOne = 65536;
  const auto radius = static_cast<int>(std::lround(3 * sigma));
  if (radius > std::min<int64_t>({kLargestFixedRadius, frame.width, frame.height})) {
    return std::nullopt;
  }
  double sum = 1;
  for (int k = 1; k <= radius; ++k) {
    sum += 2 * gaussian(k, sigma);
  }
  // The L1 magnitude must fit 15 bits. It is under 2048, and from a radius of 4 on under 1024.
  FixedBlur blur{.radius = radius, .fraction_bits = radius < 4 ? 4 : 5, .weights = {kOne}};
  for (int k = 1; k <= radius; ++k) {
    blur.weights[k] = static_cast<u32>(std::lround(kOne * 2 * gaussian(k, sigma) / sum));
    blur.weights[0] -= blur.weights[k];
  }
  return blur.weights[0] < kOne ? std::optional(blur) : std::nullopt;
}

// Cut off at four sigmas. The table weights over what lies inside the frame, as scikit-image does.
std::unique_ptr<Blur> design_blur(double sigma, const View &frame) {
  auto blur = std::make_unique<Blur>(Blur{new_table_id(), static_cast<int>(std::lround(4 * sigma))});
  if (frame.type == SampleType::u8) {
    blur->fixed = design_fixed_blur(sigma, frame);
  }
  std::vector<double> sums;  // of the weights up to each distance
  for (int k = 0; k <= blur->radius; ++k) {
    blur->table.push_back(static_cast<float>(gaussian(k, sigma)));
    sums.push_back(blur->table.back() + (k > 0 ? sums.back() : 0));
  }
  for (const int64_t size : {frame.width, frame.height}) {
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
    job.blur =
        context.state<BlurCache>().get({settings.sigma, in.width, in.height, in.type == SampleType::u8},
                                       [&] { return design_blur(settings.sigma, in); });
    job.in_floats = !job.blur->fixed || !job.is_sobel3() || job.l2;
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
