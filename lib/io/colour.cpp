#include "io/colour.hpp"

namespace gpuimg {
namespace {

// OpenCV's cvtColor, whose integer weights are in 1/32768.
template <class T>
T luma(T red, T green, T blue) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(0.299 * red + 0.587 * green + 0.114 * blue);
  } else {
    using Sum = std::conditional_t<sizeof(T) <= 2, int32_t, int64_t>;
    return static_cast<T>((Sum{9798} * red + Sum{19235} * green + Sum{3735} * blue + 16384) >> 15);
  }
}

}  // namespace

Image to_grey(const View &page) {
  Image grey(page.channel(0));
  visit_sample_type(page.type, [&](auto zero) {
    using T = decltype(zero);
    const int64_t pixels = page.width * page.height;
    const int64_t step = page.channels;
    const bool coloured = page.colour_channels() >= 3;
    const T *in = page.at<T>(0, 0);
    T *out = grey.view().at<T>(0, 0);
    for (int64_t i = 0; i < pixels; ++i, in += step) {
      out[i] = coloured ? luma(in[0], in[1], in[2]) : in[0];
    }
  });
  return grey;
}

Image cmyk_to_rgb(const View &page, bool inverted) {
  View shape = page;
  shape.channels = page.has_alpha ? 4 : 3;
  Image rgb(shape);
  visit_sample_type(page.type, [&](auto zero) {
    using T = decltype(zero);
    const auto light = [inverted](double ink) { return inverted ? ink : kFullScale<T> - ink; };
    const T *in = page.at<T>(0, 0);
    T *out = rgb.view().at<T>(0, 0);
    for (int64_t i = 0; i < page.width * page.height; ++i, in += page.channels, out += shape.channels) {
      for (int c = 0; c < 3; ++c) {
        out[c] = to_sample<T>(light(in[c]) * light(in[3]) / kFullScale<T>);
      }
      if (page.has_alpha) {
        out[3] = in[page.channels - 1];
      }
    }
  });
  return rgb;
}

// The first and last entries are left out: they often mark values that are out of range.
bool is_smooth_table(const std::vector<uint16_t> &table) {
  constexpr int kLargestStep = 24 << 8;
  constexpr int64_t kLeastTravel = 64 << 8;
  const size_t entries = table.size() / 3;
  int64_t travel = 0;
  for (size_t i = 0; i < table.size(); ++i) {
    const bool is_inner = i % entries > 1 && i % entries + 1 < entries;
    const int step = is_inner ? std::abs(table[i] - table[i - 1]) : 0;
    if (step > kLargestStep) {
      return false;
    }
    travel += step;
  }
  return travel >= kLeastTravel;
}

void unpremultiply(const View &page) {
  visit_sample_type(page.type, [&](auto zero) {
    using T = decltype(zero);
    T *pixel = page.at<T>(0, 0);
    for (int64_t i = 0; i < page.width * page.height; ++i, pixel += page.channels) {
      const double alpha = pixel[page.channels - 1];
      for (int64_t c = 0; c < page.channels - 1 && alpha > 0; ++c) {
        pixel[c] = to_sample<T>(pixel[c] * kFullScale<T> / alpha);
      }
    }
  });
}

}  // namespace gpuimg
