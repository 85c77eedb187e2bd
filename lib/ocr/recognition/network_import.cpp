#include "ocr/recognition/network_import.hpp"

#include <algorithm>
#include <numbers>
#include <utility>
#include <vector>

#include "interface/jobs.hpp"

namespace gpuimg {
namespace {

using traineddata::Layer;
using traineddata::StoredMatrix;

constexpr double kLargestWeight = 127;
constexpr int64_t kMaxHeight = 256;
constexpr int64_t kMaxLabels = 16384;

int padded(int64_t width) {
  return static_cast<int>(round_up(width, CELL_BLOCK));
}

Matrix zero_matrix(int rows, int columns) {
  return {rows, columns, std::vector<int8_t>(static_cast<size_t>(rows) * columns), std::vector<int32_t>(rows),
          std::vector<float>(rows)};
}

// Returns the scale of the row's steps, and its bias in such steps.
std::pair<double, double> read_row(const StoredMatrix &stored, int64_t row, std::vector<int8_t> &weights) {
  const auto double_at = [](std::string_view bytes, int64_t index) {
    return traineddata::little_endian<double>(bytes.data() + index * sizeof(double));
  };
  weights.resize(stored.inputs);
  const int64_t first = row * (stored.inputs + 1);
  if (stored.is_int8) {
    const auto *steps = reinterpret_cast<const int8_t *>(stored.weights.data()) + first;
    std::copy_n(steps, stored.inputs, weights.begin());
    return {double_at(stored.scales, row), steps[stored.inputs]};
  }
  // The bias has 32 bits, so it need not coarsen the weights.
  constexpr double kBiasRoom = 256;
  double largest = std::numeric_limits<float>::min();
  for (int64_t i = 0; i <= stored.inputs; ++i) {
    largest = std::max(largest,
                       std::abs(double_at(stored.weights, first + i)) / (i == stored.inputs ? kBiasRoom : 1));
  }
  const auto in_steps = [&](int64_t i) {
    return double_at(stored.weights, first + i) / largest * kLargestWeight;
  };
  for (int64_t i = 0; i < stored.inputs; ++i) {
    weights[i] = static_cast<int8_t>(std::rint(in_steps(i)));
  }
  return {largest / kLargestWeight, in_steps(stored.inputs)};
}

// Columns from `split` on move right to the next whole block. Inputs count in 127ths.
void copy_rows(const StoredMatrix &stored, int64_t split, double gain, Matrix &matrix, int64_t first_row) {
  constexpr double kLargestScale = 1e6;  // so that no product overflows
  std::vector<int8_t> weights;
  const int64_t before = std::min<int64_t>(split, stored.inputs);
  for (int64_t row = first_row; row < first_row + stored.outputs; ++row) {
    const auto [own_scale, bias] = read_row(stored, row - first_row, weights);
    const double scale = own_scale * gain / kLargestWeight;
    const auto target = matrix.weights.begin() + row * matrix.columns;
    std::copy_n(weights.begin(), before, target);
    if (before < stored.inputs) {
      std::copy(weights.begin() + before, weights.end(), target + padded(split));
    }
    matrix.bias[row] = static_cast<int32_t>(std::rint(bias * kLargestWeight));
    matrix.scales[row] = static_cast<float>(std::clamp(scale, 0.0, kLargestScale));
  }
}

Matrix import_features(const StoredMatrix &stored) {
  Matrix matrix = zero_matrix(FEATURES, TAPS);
  copy_rows(stored, TAPS, 1, matrix, 0);
  return matrix;
}

Lstm import_lstm(const Layer &layer, bool reversed) {
  Lstm lstm{padded(layer.inputs), padded(layer.outputs), reversed};
  lstm.gates = zero_matrix(GATES * lstm.cells, lstm.inputs + lstm.cells);
  for (int64_t gate = 0; gate < GATES; ++gate) {
    copy_rows(layer.matrices[gate], layer.inputs, gate == 0 ? 1 : 0.5, lstm.gates, gate * lstm.cells);
  }
  return lstm;
}

Matrix import_labels(const StoredMatrix &stored) {
  Matrix matrix = zero_matrix(padded(stored.outputs), padded(stored.inputs));
  std::fill(matrix.bias.begin(), matrix.bias.end(), INT16_MIN);
  std::fill(matrix.scales.begin(), matrix.scales.end(), 1);
  copy_rows(stored, stored.inputs, double{LOGIT_ONE} * std::numbers::log2e, matrix, 0);
  return matrix;
}

void list_in_series(const Layer &layer, std::vector<const Layer *> &layers) {
  if (layer.type != "Series") {
    layers.push_back(&layer);
    return;
  }
  for (const Layer &child : layer.children) {
    list_in_series(child, layers);
  }
}

bool is_window(const Layer &layer, std::string_view type) {
  return layer.type == type && layer.width == POOL && layer.height == POOL;
}

bool is_plain_lstm(const Layer &layer, std::string_view type) {
  return layer.type == type && layer.matrices.size() == GATES && layer.outputs <= MAX_CELLS;
}

bool wraps_lstm(const Layer &layer, std::string_view wrapper, std::string_view type) {
  return layer.type == wrapper && layer.children.size() == 1 && is_plain_lstm(layer.children[0], type);
}

}  // namespace

std::shared_ptr<const Network> import_network(const traineddata::StoredNetwork &stored, int blank) {
  constexpr size_t kFirstAlongLine = 5;
  std::vector<const Layer *> layers;
  list_in_series(stored.top, layers);
  if (layers.size() <= kFirstAlongLine) {
    return nullptr;
  }
  const Layer &input = *layers[0];
  const Layer &features = *layers[2];
  const Layer &labels = *layers.back();
  if (input.type != "Input" || input.outputs != 1 || input.width != 0 || input.height < POOL ||
      input.height > kMaxHeight || !is_window(*layers[1], "Convolve") || features.type != "Tanh" ||
      features.outputs > FEATURES || !is_window(*layers[3], "Maxpool") ||
      !wraps_lstm(*layers[4], "XYTranspose", "SummLSTM") || labels.type != "Softmax" ||
      labels.outputs > kMaxLabels) {
    return nullptr;
  }
  auto network = std::make_shared<Network>(Network{new_table_id(),
                                                   static_cast<int>(input.height),
                                                   import_features(features.matrices[0]),
                                                   {import_lstm(layers[4]->children[0], false)},
                                                   {},
                                                   blank});
  for (size_t i = kFirstAlongLine; i + 1 < layers.size(); ++i) {
    const bool reversed = wraps_lstm(*layers[i], "RTLReversed", "LSTM");
    if (!reversed && !is_plain_lstm(*layers[i], "LSTM")) {
      return nullptr;
    }
    network->layers.push_back(import_lstm(reversed ? layers[i]->children[0] : *layers[i], reversed));
  }
  network->labels = import_labels(labels.matrices[0]);
  return network;
}

}  // namespace gpuimg
