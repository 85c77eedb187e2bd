#include <algorithm>
#include <cmath>

#include "reference/reference.hpp"

namespace reference {
namespace {

using testing::TestImage;

struct Gradient {
  int64_t x = 0;
  int64_t y = 0;
  int64_t magnitude = 0;
};

class Frame {
 public:
  Frame(const TestImage &in, int64_t z, const gpuimg_canny_options &options)
      : width_(in.shape().width),
        height_(in.shape().height),
        options_(options),
        gradients_(width_ * height_) {
    if (options.aperture == 5) {
      derivative_ = {-1, -2, 0, 2, 1};
      smoothing_ = {1, 4, 6, 4, 1};
    } else if (options.aperture == 7) {
      derivative_ = {-1, -4, -5, 0, 5, 4, 1};
      smoothing_ = {1, 6, 15, 20, 15, 6, 1};
      divisor_ = 16;
    } else if (options.aperture == GPUIMG_APERTURE_SCHARR) {
      smoothing_ = {3, 10, 3};
    }
    for (int64_t c = 0; c < in.shape().channels - (in.has_alpha ? 1 : 0); ++c) {
      for (int64_t i = 0; i < width_ * height_; ++i) {
        const Gradient gradient = correlate(in, {i % width_, i / width_, z, c});
        if (gradient.magnitude > gradients_[i].magnitude) {
          gradients_[i] = gradient;
        }
      }
    }
  }

  void trace(TestImage &out, int64_t z) const {
    const double low = threshold(std::min(options_.low, options_.high));
    const double high = threshold(std::max(options_.low, options_.high));
    std::vector<std::pair<int64_t, int64_t>> reached;
    const auto reach = [&](int64_t x, int64_t y, double above) {
      if (inside(x, y) && static_cast<double>(at(x, y).magnitude) > above && kept(x, y) &&
          out.get({x, y, z}) == 0) {
        out.set({x, y, z}, 255);
        reached.emplace_back(x, y);
      }
    };
    for (int64_t i = 0; i < width_ * height_; ++i) {
      reach(i % width_, i / width_, high);
    }
    while (!reached.empty()) {
      const auto [x, y] = reached.back();
      reached.pop_back();
      for (int i = 0; i < 9; ++i) {
        reach(x + i % 3 - 1, y + i / 3 - 1, low);
      }
    }
  }

 private:
  [[nodiscard]] bool inside(int64_t x, int64_t y) const {
    return x >= 0 && y >= 0 && x < width_ && y < height_;
  }
  [[nodiscard]] Gradient at(int64_t x, int64_t y) const {
    return inside(x, y) ? gradients_[y * width_ + x] : Gradient{};
  }

  [[nodiscard]] Gradient correlate(const TestImage &in, const testing::Place &place) const {
    const auto taps = static_cast<int64_t>(smoothing_.size());
    double x = 0;
    double y = 0;
    for (int64_t j = 0; j < taps; ++j) {
      for (int64_t i = 0; i < taps; ++i) {
        const double pixel =
            in.get({std::clamp<int64_t>(place.x + i - taps / 2, 0, width_ - 1),
                    std::clamp<int64_t>(place.y + j - taps / 2, 0, height_ - 1), place.z, place.c});
        x += derivative_[i] * smoothing_[j] * pixel;
        y += smoothing_[i] * derivative_[j] * pixel;
      }
    }
    const int64_t gx = std::llrint(x / divisor_);
    const int64_t gy = std::llrint(y / divisor_);
    return {gx, gy, options_.l2 != 0 ? gx * gx + gy * gy : std::abs(gx) + std::abs(gy)};
  }

  [[nodiscard]] double threshold(double value) const {
    value /= divisor_;
    if (options_.l2 != 0) {
      value = std::min(value, 32767.0);
      value = value > 0 ? value * value : value;
    }
    return std::floor(value);
  }

  [[nodiscard]] bool kept(int64_t x, int64_t y) const {
    const Gradient g = at(x, y);
    const auto neighbour = [&](int64_t dx, int64_t dy) { return at(x + dx, y + dy).magnitude; };
    if (32768 * std::abs(g.y) < 13573 * std::abs(g.x)) {
      return g.magnitude > neighbour(-1, 0) && g.magnitude >= neighbour(1, 0);
    }
    if (32768 * std::abs(g.y) > 79109 * std::abs(g.x)) {
      return g.magnitude > neighbour(0, -1) && g.magnitude >= neighbour(0, 1);
    }
    const int64_t side = (g.x < 0) == (g.y < 0) ? 1 : -1;
    return g.magnitude > neighbour(-side, -1) && g.magnitude > neighbour(side, 1);
  }

  int64_t width_;
  int64_t height_;
  const gpuimg_canny_options &options_;
  std::vector<double> derivative_ = {-1, 0, 1};
  std::vector<double> smoothing_ = {1, 2, 1};
  double divisor_ = 1;
  std::vector<Gradient> gradients_;
};

}  // namespace

TestImage canny(const TestImage &in, const gpuimg_canny_options &options) {
  TestImage out({in.shape().width, in.shape().height, in.shape().depth});
  out.fill([](const testing::Place &) { return 0; });
  for (int64_t z = 0; z < in.shape().depth; ++z) {
    Frame(in, z, options).trace(out, z);
  }
  return out;
}

}  // namespace reference
