#include "denoise/estimate/long_edges.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr int64_t kReach = 10;  // what is wider than this is no line
constexpr int64_t kBlur = 3;    // of an edge, to each side
constexpr int kMostEdges = 4;
constexpr double kLeastStep = 0.03;
constexpr double kLeastShareOfSpan = 0.25;
constexpr int64_t kSidesPerFrame = 8;

// Numbers the lines of pixels that run along a direction through a plane.
class Lines {
 public:
  Lines(const Plane &plane, const Direction &direction) : transposed_(direction.transposed) {
    const int64_t length = transposed_ ? plane.width : plane.height;
    const int64_t drift = std::llround(direction.slope * static_cast<double>(length - 1));
    for (int64_t along = 0; along < length; ++along) {
      shifts_.push_back(std::max<int64_t>(drift, 0) -
                        std::llround(direction.slope * static_cast<double>(along)));
    }
    count_ = (transposed_ ? plane.height : plane.width) + std::abs(drift);
  }

  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] int64_t at(int64_t x, int64_t y) const {
    return transposed_ ? y + shifts_[x] : x + shifts_[y];
  }

 private:
  bool transposed_;
  std::vector<int64_t> shifts_;
  int64_t count_ = 0;
};

// A line without samples repeats the one before.
std::vector<double> line_means(const Plane &samples, const Lines &lines) {
  std::vector<double> means(lines.count());
  std::vector<double> counts(lines.count());
  for (int64_t y = 0; y < samples.height; ++y) {
    for (int64_t x = 0; x < samples.width; ++x) {
      if (const float sample = samples.row(y)[x]; !std::isnan(sample)) {
        means[lines.at(x, y)] += sample;
        ++counts[lines.at(x, y)];
      }
    }
  }
  double last = 0;
  for (size_t i = 0; i < means.size(); ++i) {
    last = means[i] = counts[i] > 0 ? means[i] / counts[i] : last;
  }
  return means;
}

double clamped_at(const std::vector<double> &values, int64_t index) {
  return values[std::clamp<int64_t>(index, 0, std::ssize(values) - 1)];
}

// A running median keeps steps and drops lines. A step that is small beside a line does not count.
std::vector<double> step_heights(const std::vector<double> &means) {
  std::vector<double> medians;
  std::vector<double> spans;
  for (int64_t i = 0; i < std::ssize(means); ++i) {
    std::array<double, 2 * kReach + 1> window{};
    for (int64_t k = 0; k < std::ssize(window); ++k) {
      window[k] = clamped_at(means, i + k - kReach);
    }
    std::sort(window.begin(), window.end());
    medians.push_back(window[kReach]);
    spans.push_back(window.back() - window.front());
  }
  std::vector<double> heights;
  for (int64_t i = 0; i < std::ssize(means); ++i) {
    const double height = std::abs(clamped_at(medians, i + kBlur) - clamped_at(medians, i - kBlur));
    heights.push_back(height > kLeastShareOfSpan * spans[i] ? height : 0);
  }
  return heights;
}

std::vector<bool> lines_to_hide(std::vector<double> heights) {
  const int64_t count = std::ssize(heights);
  const int64_t frame = count / kSidesPerFrame;
  const int64_t reach = std::min(kReach, frame / 2);
  std::vector<bool> hidden(count);
  // So near the border, a line cannot be told from a step.
  for (int64_t i = 0; i < std::min(kBlur + 1, reach); ++i) {
    hidden[i] = hidden[count - 1 - i] = true;
  }
  for (int edge = 0; edge < kMostEdges; ++edge) {
    const int64_t at = std::max_element(heights.begin(), heights.end()) - heights.begin();
    if (heights[at] < kLeastStep) {
      break;
    }
    const int64_t end = at >= count - frame ? count : at + reach + 1;
    for (int64_t i = at < frame ? 0 : at - reach; i < std::min(end, count); ++i) {
      hidden[i] = true;
      heights[i] = 0;
    }
  }
  return hidden;
}

}  // namespace

std::vector<Patch> without_long_edges(std::vector<Patch> patches, const Direction &direction) {
  for (Patch &patch : patches) {
    const Lines lines(patch.samples, direction);
    const std::vector<bool> hidden = lines_to_hide(step_heights(line_means(patch.samples, lines)));
    for (int64_t y = 0; y < patch.weights.height; ++y) {
      for (int64_t x = 0; x < patch.weights.width; ++x) {
        if (hidden[lines.at(x, y)]) {
          patch.weights.row(y)[x] = 0;
        }
      }
    }
  }
  return patches;
}

}  // namespace gpuimg::vsnr
