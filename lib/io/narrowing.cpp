#include "io/narrowing.hpp"

#include "io/colour.hpp"
#include "io/no_data.hpp"

namespace gpuimg {
namespace {

// The sample values that become black and white.
struct Levels {
  double black = 0;
  double white = 0;
};

bool is_grey_or_rgb(const View &page) {
  return page.colour_channels() == 1 || page.colour_channels() == 3;
}

bool holds_type(const Capacity &capacity, SampleType type) {
  return type == SampleType::u8 || (type == SampleType::u16 && capacity.sixteen_bits);
}

// 8-bit and 16-bit samples, and floats within [0, 1], have a white by custom. Other integers keep their
// values if those fit below `top`. All else is stretched, since clipping would lose more.
template <class T>
Levels choose_levels(const View &page, double top, const NoData<T> &no_data) {
  if (page.type == SampleType::u8 || page.type == SampleType::u16) {
    return {0, kFullScale<T>};
  }
  Levels found{HUGE_VAL, -HUGE_VAL};
  const T *pixel = page.at<T>(0, 0);
  for (int64_t i = 0; i < page.width * page.height; ++i, pixel += page.channels) {
    for (int64_t c = 0; c < page.colour_channels(); ++c) {
      if (const double value = pixel[c]; std::isfinite(value) && !no_data.matches(pixel[c])) {
        found = {std::min(found.black, value), std::max(found.white, value)};
      }
    }
  }
  const double usual_white = std::is_floating_point_v<T> ? 1 : top;
  if (found.black >= 0 && found.white <= usual_white) {
    return {0, usual_white};
  }
  return found.black < found.white ? found : Levels{std::min(found.black, 0.0), std::max(found.white, 0.0)};
}

template <class To, class From>
Levels convert(const View &page, const View &target, const NoData<From> &no_data) {
  const Levels levels = choose_levels<From>(page, kFullScale<To>, no_data);
  const double gain = kFullScale<To> / (levels.white - levels.black);
  const int64_t colours = page.colour_channels();
  const From *in = page.at<From>(0, 0);
  To *out = target.at<To>(0, 0);
  for (int64_t i = 0; i < page.width * page.height; ++i, in += page.channels, out += target.channels) {
    const double alpha = page.has_alpha ? std::clamp(in[colours] / kFullScale<From>, 0.0, 1.0) : 1;
    const double cover = target.has_alpha ? 1 : alpha;
    for (int64_t c = 0; c < colours; ++c) {
      const double level = no_data.matches(in[c]) ? 0 : (in[c] - levels.black) * gain;
      out[c] = to_sample<To>(level * cover + kFullScale<To> * (1 - cover));
    }
    if (target.has_alpha) {
      out[colours] = to_sample<To>(alpha * kFullScale<To>);
    }
  }
  return levels;
}

}  // namespace

bool fits(const View &page, const Capacity &capacity) {
  return capacity.any_samples ||
         (is_grey_or_rgb(page) && holds_type(capacity, page.type) && (capacity.alpha || !page.has_alpha));
}

Narrowed narrow(const View &page, const Format &format, std::optional<double> no_data) {
  if (!is_grey_or_rgb(page)) {
    fail(GPUIMG_ERROR_UNSUPPORTED, format.name, " holds grey or RGB, not ", page.colour_channels(),
         " channels; write a .tif file");
  }
  const bool deep = format.capacity.sixteen_bits && sample_size(page.type) > 1;
  View shape = page;
  shape.type = deep ? SampleType::u16 : SampleType::u8;
  shape.has_alpha = page.has_alpha && format.capacity.alpha;
  shape.channels = page.colour_channels() + (shape.has_alpha ? 1 : 0);

  Narrowed result{Image(shape), {}};
  const Levels levels = visit_sample_type(page.type, [&](auto zero) {
    const NoData<decltype(zero)> missing(no_data);
    return deep ? convert<uint16_t, decltype(zero)>(page, result.image.view(), missing)
                : convert<uint8_t, decltype(zero)>(page, result.image.view(), missing);
  });
  if (shape.type != page.type) {
    result.losses.push_back(join(format.name, " cannot hold ", sample_name(page.type),
                                 " samples, so they are ", sample_name(shape.type), ", with ", levels.black,
                                 " as black and ", levels.white, " as white; a .tif file keeps them"));
  }
  if (shape.has_alpha != page.has_alpha) {
    result.losses.push_back(
        join(format.name, " has no alpha, so the image is laid over white; a .png or .tif file keeps it"));
  }
  return result;
}

}  // namespace gpuimg
