#include "backends/gpu/network_tables.hpp"

#include <algorithm>
#include <cstring>

namespace gpuimg::gpu {
namespace {

constexpr int64_t kQuad = 4;  // words in 16 bytes
constexpr i32 kFeatureQuads = FEATURES + FEATURES / kQuad;

template <class T>
int32_t *append(const std::vector<T> &values, int32_t *words) {
  std::memcpy(words, values.data(), values.size() * sizeof(T));
  return words + values.size() * sizeof(T) / sizeof(int32_t);
}

void pack_features(const Matrix &features, int32_t *words) {
  for (size_t feature = 0; feature < FEATURES; ++feature, words += kQuad) {
    for (size_t column = 0; column < 3; ++column) {
      std::memcpy(words + column, &features.weights[feature * TAPS + 3 * column], 3);
    }
    words[3] = features.bias[feature];
  }
  append(features.scales, words);
}

// Each 16 bytes are a thread's share of the left operand of one mma.m16n8k32, whose rows are two gates of
// eight cells. The order along the depth is free, so a thread takes two neighbouring words.
int64_t tensor_index(int64_t cell, int64_t gate, int64_t word, int64_t words) {
  constexpr int64_t kWords = TENSOR_DEPTH / 4;
  const int64_t operand = (cell / TENSOR_CELLS * (words / kWords) + word / kWords) * 2 + gate / 2;
  const int64_t lane = cell % TENSOR_CELLS * 4 + word % kWords / 2;
  return (operand * 32 + lane) * kQuad + word % 2 * 2 + gate % 2;
}

}  // namespace

NetworkTables::NetworkTables(const Network &network, bool for_tensor_cores)
    : network_(network), for_tensor_cores_(for_tensor_cores), places_{kFeatureQuads} {
  for (const Lstm &layer : network.layers) {
    places_.push_back(places_.back() + layer.cells * (depth(layer) / 4 + 2));
  }
}

i32 NetworkTables::depth(const Lstm &layer) const {
  return static_cast<i32>(round_up(layer.gates.columns, for_tensor_cores_ ? TENSOR_DEPTH : 1));
}

void NetworkTables::pack_layer(const Lstm &layer, int32_t *words) const {
  const Matrix &gates = layer.gates;
  const int64_t cells = layer.cells;
  const int64_t row_words = depth(layer) / 4;
  for (int64_t row = 0; row < gates.rows; ++row) {
    const int64_t gate = row / cells;
    const int64_t cell = row % cells;
    const auto plain_index = [&](int64_t word) { return (word * cells + cell) * kQuad + gate; };
    for (int64_t word = 0; word < gates.columns / 4; ++word) {
      std::memcpy(words + (for_tensor_cores_ ? tensor_index(cell, gate, word, row_words) : plain_index(word)),
                  &gates.weights[row * gates.columns + 4 * word], 4);
    }
    words[plain_index(row_words)] = gates.bias[row];
    std::memcpy(words + plain_index(row_words + 1), &gates.scales[row], 4);
  }
}

std::vector<int32_t> NetworkTables::pack() const {
  const Matrix &labels = network_.labels;
  std::vector<int32_t> words(labels_place() * kQuad + int64_t{labels.rows} * (labels.columns / 4 + 3));
  pack_features(network_.features, words.data());
  for (size_t layer = 0; layer < network_.layers.size(); ++layer) {
    pack_layer(network_.layers[layer], &words[layer_place(layer) * kQuad]);
  }
  int32_t *mask =
      append(labels.scales, append(labels.bias, append(labels.weights, &words[labels_place() * kQuad])));
  std::copy(network_.masked.begin(), network_.masked.end(), mask);
  return words;
}

}  // namespace gpuimg::gpu
