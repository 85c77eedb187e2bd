// What OCR hands to a device: a network, and lines of text to run it on. docs/internals/recognition.md has
// the arithmetic, which is the same on every device, bit for bit.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "interface/parameters.hpp"

namespace gpuimg {

#include "interface/line_parameters.h"

// Output r is (bias[r] + the dot product of row r with the input) * scales[r]; no scale is negative.
struct Matrix {
  int rows = 0;
  int columns = 0;
  std::vector<int8_t> weights;
  std::vector<int32_t> bias;
  std::vector<float> scales;
};

struct Lstm {
  int inputs = 0;
  int cells = 0;
  bool reversed = false;
  // Row gate * cells + cell, over the input and then the last output. The scales of the three sigmoid gates
  // are halved, since 2 sigmoid(x) = 1 + tanh(x / 2).
  Matrix gates;
};

// Widths are multiples of CELL_BLOCK. It is immutable, so devices may cache their copy under its `id`.
struct Network {
  uint64_t id = 0;
  int height = 0;            // of a scaled line
  Matrix features;           // over a pixel's 3 x 3 neighbours, column by column
  std::vector<Lstm> layers;  // the first runs down each column, the others along the line
  Matrix labels;             // gives logits; those of the padding are the lowest there is
  int blank = 0;
  // Empty, or a value for each row of `labels`: 1 for those that a list of characters rules out, else 0. The
  // blank and at least two other rows have 0.
  std::vector<int32_t> masked;

  [[nodiscard]] int feature_rows() const { return height / POOL; }

  [[nodiscard]] int64_t products_a_step() const {
    int64_t products =
        std::ssize(labels.weights) + (feature_rows() - 1) * std::ssize(layers[0].gates.weights);
    for (const Lstm &layer : layers) {
      products += std::ssize(layer.gates.weights);
    }
    return products;
  }
};

struct PagePixels {
  const uint8_t *data = nullptr;
  Raster raster{};
};

struct LineBatch {
  // So many lines share each pass of a CPU core over the weights.
  static constexpr int kCpuGroup = 18;

  std::shared_ptr<const Network> network;
  std::vector<PagePixels> pages;
  std::vector<Strip> strips;  // the longest first, each one's steps right after the last one's

  [[nodiscard]] int64_t steps() const { return int64_t{strips.back().first_step} + strips.back().steps; }
};

}  // namespace gpuimg
