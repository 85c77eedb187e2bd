#include "runtime/choice/trial_lines.hpp"

#include <random>

namespace gpuimg {
namespace {

constexpr int kHeight = NetworkShape::kUsualHeight;
constexpr int64_t kProductsAStep = 533'000;

// Its outputs are about `gain` times as large as its inputs.
Matrix random_matrix(int rows, int columns, float gain, std::minstd_rand &random) {
  constexpr float kTypicalProduct = 73 * 127;
  Matrix matrix{rows, columns, std::vector<int8_t>(static_cast<size_t>(rows) * columns),
                std::vector<int32_t>(rows),
                std::vector<float>(rows, gain / kTypicalProduct / std::sqrt(static_cast<float>(columns)))};
  for (int8_t &weight : matrix.weights) {
    weight = static_cast<int8_t>(static_cast<int>(random() % 255) - 127);
  }
  for (int32_t &bias : matrix.bias) {
    bias = static_cast<int32_t>(random() % 16384) - 8192;
  }
  return matrix;
}

}  // namespace

std::shared_ptr<const Network> random_network(const NetworkShape &shape) {
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): every trial must be the same
  Network network{new_table_id(), shape.height, random_matrix(FEATURES, TAPS, 2, random)};
  int inputs = FEATURES;
  for (const int cells : shape.cells) {
    network.layers.push_back(
        {inputs, cells, network.layers.size() == 2, random_matrix(GATES * cells, inputs + cells, 3, random)});
    inputs = cells;
  }
  network.labels = random_matrix(shape.labels, inputs, 8 * LOGIT_ONE, random);
  network.blank = shape.labels - 2;
  return std::make_shared<Network>(std::move(network));
}

LineBatch trial_lines(const View &image) {
  constexpr int kWidth = POOL * kTrialSteps;
  const auto width = static_cast<i32>(image.width);
  const auto height = static_cast<i32>(image.height);
  LineBatch batch{random_network({}), {{image.at<const uint8_t>(0, 0), {0, width, width, height, 0}}}, {}};
  for (i32 top = 0; top + kHeight <= height; top += kHeight) {
    for (i32 left = 0; left + kWidth <= width; left += kWidth) {
      Strip &strip =
          batch.strips.emplace_back(Strip{.left = left,
                                          .pitch = PITCH_ONE * 5 / 4,
                                          .knot_step = kWidth / 4,
                                          .steps = kTrialSteps,
                                          .first_step = static_cast<i32>(batch.strips.size()) * kTrialSteps});
      for (int knot = 0; knot < STRIP_KNOTS; ++knot) {
        strip.top[knot] = top * SUBPIXELS + knot * 100;
      }
    }
  }
  return batch;
}

Workload line_workload(const Network &network, int64_t pages, int64_t steps_a_page) {
  return {Operation::ocr, pages, steps_a_page * POOL * kHeight * network.products_a_step() / kProductsAStep};
}

}  // namespace gpuimg
