#include "backends/tesseract/network_check.hpp"

#include <cmath>
#include <optional>

namespace gpuimg::tess {
namespace {

struct NetworkCursor : Cursor {
  std::optional<bool> is_int8;  // known from the first matrix on
};

struct Shape {
  int64_t inputs = 0;
  int64_t outputs = 0;
};

void check_doubles(NetworkCursor &cursor, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    require(std::isfinite(cursor.read<double>()), "a weight of its network is no number");
  }
}

Shape check_array(NetworkCursor &cursor, bool is_int8) {
  const int64_t rows = cursor.count(1);
  const int64_t columns = cursor.count(2);
  cursor.take(is_int8 ? 1 : int64_t{sizeof(double)});  // a filler
  if (is_int8) {
    cursor.take(rows * columns);
  } else {
    check_doubles(cursor, rows * columns);
  }
  return {columns - 1, rows};
}

Shape check_matrix(NetworkCursor &cursor, bool in_training) {
  constexpr int kInt8 = 1;
  constexpr int kAdam = 4;
  constexpr int kDouble = 128;
  const auto mode = cursor.read<uint8_t>();
  const bool is_int8 = (mode & kInt8) != 0;
  require((mode & kDouble) != 0 && cursor.is_int8.value_or(is_int8) == is_int8,
          "its weights are in an unknown form");
  cursor.is_int8 = is_int8;
  const Shape shape = check_array(cursor, is_int8);
  if (is_int8) {
    check_doubles(cursor, cursor.count(shape.outputs));
  } else if (in_training) {
    check_array(cursor, false);
    if ((mode & kAdam) != 0) {
      check_array(cursor, false);
    }
  }
  return shape;
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

struct Layer {
  std::string_view type;
  bool in_training = false;
  int32_t flags = 0;
  Shape shape;
};

Shape check_layer(NetworkCursor &cursor, int depth);

void require_fit(bool holds) {
  require(holds, "the layers of its network do not fit each other");
}

void check_lstm(NetworkCursor &cursor, const Layer &layer, int depth) {
  const bool has_softmax = !is_among(layer.type, {"LSTM", "SummLSTM"});
  const auto outputs = static_cast<uint64_t>(layer.shape.outputs);
  const int64_t code_bits = static_cast<int64_t>(std::bit_width(outputs - 1));
  const int64_t fed_back = !has_softmax ? 0 : layer.type == "LSTMSoftmax" ? layer.shape.outputs : code_bits;
  const int64_t width = cursor.count(1);
  const Shape cell = check_matrix(cursor, layer.in_training);
  const int64_t recurrent = width - fed_back - layer.shape.inputs;
  const bool is_2d = recurrent == 2 * cell.outputs;
  require_fit(cell.inputs == width && (is_2d || recurrent == cell.outputs));
  for (int gate = 0; gate < (is_2d ? 4 : 3); ++gate) {
    const Shape shape = check_matrix(cursor, layer.in_training);
    require_fit(shape.inputs == cell.inputs && shape.outputs == cell.outputs);
  }
  require_fit((has_softmax ? check_layer(cursor, depth + 1) : cell).outputs == layer.shape.outputs);
}

Shape check_children(NetworkCursor &cursor, const Layer &layer, int depth) {
  constexpr int32_t kHasLearningRates = 64;
  const int64_t count = cursor.count(1);
  Shape shape = check_layer(cursor, depth + 1);
  for (int64_t i = 1; i < count; ++i) {
    const Shape child = check_layer(cursor, depth + 1);
    const bool in_series = layer.type == "Series";
    require_fit(child.inputs == (in_series ? shape.outputs : shape.inputs));
    shape.outputs = child.outputs + (in_series ? 0 : shape.outputs);
  }
  if ((layer.flags & kHasLearningRates) != 0) {
    cursor.take(cursor.count(0) * int64_t{sizeof(float)});
  }
  return shape;
}

Shape check_window(NetworkCursor &cursor, const Layer &layer) {
  constexpr int64_t kMaxSide = 255;
  const bool is_radius = layer.type == "Convolve";
  int64_t area = 1;
  for (int axis = 0; axis < 2; ++axis) {
    area *= is_radius ? 2 * cursor.count(0, kMaxSide) + 1 : cursor.count(1, kMaxSide);
  }
  return {layer.shape.inputs, layer.shape.inputs * (layer.type == "Maxpool" ? 1 : area)};
}

Shape check_layer(NetworkCursor &cursor, int depth) {
  constexpr int kMaxDepth = 32;
  require(depth < kMaxDepth && cursor.read<uint8_t>() == 0, "its network has a layer of an unknown type");
  Layer layer;
  layer.type = cursor.text();
  layer.in_training = cursor.take(2).front() == 1;
  layer.flags = cursor.read<int32_t>();
  layer.shape.inputs = cursor.count(0);
  layer.shape.outputs = cursor.count(1);
  cursor.read<int32_t>();  // the number of weights
  cursor.text();           // the name
  if (layer.type == "Input") {
    constexpr int64_t kMaxInputSide = 1024;  // every line is scaled or padded to it
    for (int field = 0; field < 5; ++field) {
      cursor.count(0, kMaxInputSide);
    }
  } else if (is_among(layer.type, {"Convolve", "Maxpool", "Reconfig"})) {
    return check_window(cursor, layer);
  } else if (is_among(layer.type, {"LSTM", "SummLSTM", "LSTMSoftmax", "LSTMBinarySoftmax"})) {
    check_lstm(cursor, layer, depth);
  } else if (is_among(layer.type, {"Series", "Parallel", "Replicated", "ParBidiLSTM", "DepParUDLSTM",
                                   "Par2dLSTM", "RTLReversed", "TTBReversed", "XYTranspose"})) {
    return check_children(cursor, layer, depth);
  } else {
    require(is_among(layer.type, {"Logistic", "LinLogistic", "LinTanh", "Tanh", "Relu", "Linear", "Softmax",
                                  "SoftmaxNoCTC"}),
            "its network has a layer of an unknown type");
    const Shape matrix = check_matrix(cursor, layer.in_training);
    require_fit(matrix.inputs == layer.shape.inputs && matrix.outputs == layer.shape.outputs);
  }
  return layer.shape;
}

}  // namespace

NetworkFacts check_network(Cursor &cursor) {
  NetworkCursor walker{cursor, std::nullopt};
  const int64_t labels = check_layer(walker, 0).outputs;
  cursor = static_cast<const Cursor &>(walker);
  return {labels, walker.is_int8.value_or(false)};
}

}  // namespace gpuimg::tess
