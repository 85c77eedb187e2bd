// What the operations hand to a device, with every rule that is the same on all devices already applied.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "core/progress.hpp"
#include "core/view.hpp"
#include "interface/parameters.hpp"

namespace gpuimg {

enum class Operation { denoise, canny, ocr };

// A Gaussian for frames of one size. It is immutable, so devices may cache their copy under its `id`.
struct Blur {
  uint64_t id = 0;
  int radius = 0;
  // The weights at distances 0 to radius; then for each column, and then for each row, one over the sum of
  // the weights that lie inside the frame there.
  std::vector<float> table;
  std::optional<FixedBlur> fixed;  // if set, it serves in place of the table
};

// docs/internals/canny.md has the arithmetic.
struct CannyJob {
  // A separable correlation over 2 * radius + 1 taps. In integers the sum is divided by 2^shift, halves to
  // even. With no radius, the input's two channels are the gradients.
  Taps taps{};
  bool l2 = false;
  bool in_floats = false;
  // On the scale of the magnitude (squared for l2), and never negative.
  int32_t low = 0;
  int32_t high = 0;
  float real_low = 0;
  float real_high = 0;
  std::shared_ptr<const Blur> blur;  // may be null; implies interpolated thinning
  const View *mask = nullptr;        // in the input's kind of memory

  [[nodiscard]] bool takes_gradients() const { return taps.radius == 0; }
  [[nodiscard]] bool is_sobel3() const { return taps.radius == 1 && taps.smoothing[1] == 2; }
};

// How one axis of an image lies on the periodic grid that is solved. Grid positions outside the image
// repeat its nearest pixel.
struct GridAxis {
  int64_t grid = 0;    // at least 2
  int64_t before = 0;  // the position of the first pixel
  int64_t inside = 0;  // positions from `before` on that count in the total variation

  bool operator==(const GridAxis &) const = default;
};

// P as a sum of Gaussians along the streaks: a few for each frequency across them. It is far smaller than the
// table of P, and a new one is needed for each slice.
struct NoiseRidge {
  static constexpr int kAliases = 4;   // crests for each frequency across
  static constexpr double kReach = 5;  // exp(-25) is below a float's rounding

  struct Crest {
    double height;
    double centre;  // a frequency along, from 0 to the grid's length
  };

  bool turned = false;   // the streaks run along x
  double sharpness = 0;  // at d frequencies from its centre, a crest is height * exp(-(sharpness * d)^2)
  std::vector<Crest> crests;
};

// The noise model on a grid. It is immutable, so devices may cache their copy under its `id`.
struct NoiseSpectrum {
  uint64_t id = 0;
  GridAxis x;
  GridAxis y;
  GridAxis z = {1, 0, 1};                     // a grid of 1 solves each slice in 2-D
  std::array<double, 3> spacing = {1, 1, 1};  // h along x, y and z; D divides by it
  std::vector<double> power;           // P over the half spectrum: z.grid planes of y.grid rows of columns()
  std::vector<double> x_difference_2;  // |d_x|^2 = (2 sin(pi k / n) / h)^2 for each column
  std::vector<double> y_difference_2;  // for each row
  std::vector<double> z_difference_2 = {0};  // for each plane
  std::optional<NoiseRidge> ridge;           // in place of `power`, in 2-D

  [[nodiscard]] int64_t columns() const { return x.grid / 2 + 1; }
  [[nodiscard]] bool is_volume() const { return z.grid > 1; }
};

// For Blur and NoiseSpectrum. Only libgpuimg may call this: a module would count on its own.
inline uint64_t new_table_id() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

// What is measured and solved in place of a finite sample: itself, or log(max(sample + shift, floor)).
// No factor changes a zero, so it says nothing of the noise: it becomes infinite, and is left out.
struct SampleCurve {
  bool log = false;
  double shift = 0;
  double floor = 0;

  [[nodiscard]] double operator()(double sample) const {
    return log && sample + shift <= 0 ? HUGE_VAL : floored(sample);
  }
  // The same, but a zero counts as the floor.
  [[nodiscard]] double floored(double sample) const {
    return log && std::isfinite(sample) ? std::log(std::max(sample + shift, floor)) : sample;
  }
  // The sample whose value on the curve is less by `noise`.
  [[nodiscard]] double lessen(double sample, double noise) const {
    if (!log) {
      return sample - noise;
    }
    return std::isfinite(sample) && sample + shift > 0 ? sample + (sample + shift) * std::expm1(-noise)
                                                       : sample;
  }
};

// The range that finite results are kept within.
struct Limit {
  double least = -HUGE_VAL;
  double most = HUGE_VAL;

  [[nodiscard]] double operator()(double value) const {
    return std::isfinite(value) ? std::min(std::max(value, least), most) : value;
  }
};

// What the memory of a solve depends on, besides the size of its grid.
struct SolveKind {
  SampleType precision = SampleType::f32;
  bool volume = false;
  bool has_tolerance = false;
  int64_t pixel_bytes = 0;  // of all channels of `in` and `out` together, if they are in host memory
};

// With u0 = (curve(in) - offset) / scale and r = b = 0, each step is
//     s = r - relaxation * D b
//     p = t / max(1, beta |t|),  t = s + D u0    (components of t that are left out or not finite count as 0)
//     r = s + relaxation * (p - s)
//     b = IFFT(G FFT(D^T (2p - s))),  G = 1 / (1 / (beta * weight * P) + |d|^2), and 0 where |d| = 0
// and out = limit(curve.lessen(in, scale * b)).
// Each channel of each slice is one solve. With the spectrum of a volume, each channel of all of `in` is.
struct DenoiseJob {
  // Caps beta * weight * P, so that G stays finite in float; G is 1 / |d|^2 long before.
  static constexpr double kLargestPower = 1e30;
  // Steps between two tests of the tolerance. Over-relaxed steps swing to and fro, which a pair evens out.
  static constexpr int kStepsPerTest = 2;

  std::shared_ptr<const NoiseSpectrum> spectrum;
  SampleType precision = SampleType::f32;
  int steps = 0;
  double beta = 0;
  double relaxation = 0;
  double weight = 1;
  double offset = 0;
  double scale = 1;
  SampleCurve curve;
  Limit limit;
  // Only for one plane: u0 is made from this, in place of `in`, and may leave more samples out.
  std::optional<View> guide;
  // If positive, a solve stops early once b has moved by no more than this for each step since the last
  // test, as the root of the mean square over the image's pixels. The device then waits for the stream.
  double tolerance = 0;
  bool patient = false;  // the whole call is so long that searching for faster plans will pay

  [[nodiscard]] SolveKind kind() const { return {precision, spectrum->is_volume(), tolerance > 0}; }
  [[nodiscard]] bool tests_after(int step) const {
    return tolerance > 0 && step % kStepsPerTest == 0 && step < steps;
  }
  // `squares` sums the squared changes of b since the last test.
  [[nodiscard]] bool has_settled(double squares, int64_t pixels) const {
    return std::sqrt(squares / static_cast<double>(pixels)) <= kStepsPerTest * tolerance;
  }
};

// The caller's cudaStream_t or cl_command_queue. Without one, a device returns when its work is done.
struct Stream {
  void *handle = nullptr;
  bool given = false;
};

// How far a device has come through the slices of one call. A GPU goes through them in order and announces
// each write to `out`, so that after a failure another device can take over, in place too.
class SliceTally {
 public:
  explicit SliceTally(Progress &progress) : progress_(progress) {}

  void begin_writing() { writing_ = true; }
  void finish(int64_t slices) {
    finished_ += slices;
    writing_ = false;
    progress_.advance(slices);
  }
  // Counts one step of a solve on each of `planes`.
  void step(int64_t planes) { progress_.advance(planes); }
  // Notes that a solve has ended after `steps`.
  void stop_after(int steps) {
    for (int most = most_steps_; most < steps && !most_steps_.compare_exchange_weak(most, steps);) {
    }
  }

  [[nodiscard]] int most_steps() const { return most_steps_; }
  [[nodiscard]] int64_t finished() const { return finished_; }
  [[nodiscard]] bool was_writing() const { return writing_; }

 private:
  Progress &progress_;
  std::atomic<int64_t> finished_ = 0;
  std::atomic<int> most_steps_ = 0;
  std::atomic<bool> writing_ = false;
};

}  // namespace gpuimg
