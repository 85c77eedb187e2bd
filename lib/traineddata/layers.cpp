#include "traineddata/layers.hpp"

#include <cmath>
#include <optional>

namespace gpuimg::traineddata {
namespace {

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

void require_fit(bool holds) {
  require(holds, "the layers of its network do not fit each other");
}

class NetworkReader {
 public:
  explicit NetworkReader(Cursor &cursor) : cursor_(cursor) {}

  [[nodiscard]] bool is_int8() const { return is_int8_.value_or(false); }

  Layer read_layer(int depth) {
    constexpr int kMaxDepth = 32;
    require(depth < kMaxDepth && cursor_.read<uint8_t>() == 0, kUnknownType);
    Layer layer;
    layer.type = cursor_.text();
    const bool in_training = cursor_.take(2).front() == 1;
    const auto flags = cursor_.read<int32_t>();
    layer.inputs = cursor_.count(0);
    layer.outputs = cursor_.count(1);
    cursor_.read<int32_t>();  // the number of weights
    cursor_.text();           // the name
    if (layer.type == "Input") {
      read_input(layer);
    } else if (is_among(layer.type, {"Convolve", "Maxpool", "Reconfig"})) {
      read_window(layer);
    } else if (is_among(layer.type, {"LSTM", "SummLSTM", "LSTMSoftmax", "LSTMBinarySoftmax"})) {
      read_lstm(layer, in_training, depth);
    } else if (is_among(layer.type, {"Series", "Parallel", "Replicated", "ParBidiLSTM", "DepParUDLSTM",
                                     "Par2dLSTM", "RTLReversed", "TTBReversed", "XYTranspose"})) {
      read_children(layer, flags, depth);
    } else {
      require(is_among(layer.type, {"Logistic", "LinLogistic", "LinTanh", "Tanh", "Relu", "Linear", "Softmax",
                                    "SoftmaxNoCTC"}),
              kUnknownType);
      const StoredMatrix &matrix = layer.matrices.emplace_back(read_matrix(in_training));
      require_fit(matrix.inputs == layer.inputs && matrix.outputs == layer.outputs);
    }
    return layer;
  }

 private:
  static constexpr const char *kUnknownType = "its network has a layer of an unknown type";

  std::string_view read_doubles(int64_t count) {
    const std::string_view bytes = cursor_.take(count * int64_t{sizeof(double)});
    Cursor values(bytes);
    for (int64_t i = 0; i < count; ++i) {
      require(std::isfinite(values.read<double>()), "a weight of its network is no number");
    }
    return bytes;
  }

  StoredMatrix read_array(bool is_int8) {
    const int64_t rows = cursor_.count(1);
    const int64_t columns = cursor_.count(2);
    cursor_.take(is_int8 ? 1 : int64_t{sizeof(double)});  // a filler
    return {columns - 1, rows, is_int8,
            is_int8 ? cursor_.take(rows * columns) : read_doubles(rows * columns)};
  }

  StoredMatrix read_matrix(bool in_training) {
    constexpr int kInt8 = 1;
    constexpr int kAdam = 4;
    constexpr int kDouble = 128;
    const auto mode = cursor_.read<uint8_t>();
    const bool is_int8 = (mode & kInt8) != 0;
    require((mode & kDouble) != 0 && is_int8_.value_or(is_int8) == is_int8,
            "its weights are in an unknown form");
    is_int8_ = is_int8;
    StoredMatrix matrix = read_array(is_int8);
    if (is_int8) {
      matrix.scales = read_doubles(cursor_.count(matrix.outputs));
    } else if (in_training) {
      read_array(false);
      if ((mode & kAdam) != 0) {
        read_array(false);
      }
    }
    return matrix;
  }

  void read_input(Layer &layer) {
    constexpr int64_t kMaxSide = 1024;  // every line is scaled or padded to it
    cursor_.count(0, kMaxSide);         // the batch
    layer.height = cursor_.count(0, kMaxSide);
    layer.width = cursor_.count(0, kMaxSide);
    cursor_.count(0, kMaxSide);  // the channels, which `outputs` repeats
    cursor_.count(0, kMaxSide);  // the kind of loss
  }

  void read_window(Layer &layer) {
    constexpr int64_t kMaxSide = 255;
    const bool is_radius = layer.type == "Convolve";
    for (int64_t *side : {&layer.width, &layer.height}) {
      *side = is_radius ? 2 * cursor_.count(0, kMaxSide) + 1 : cursor_.count(1, kMaxSide);
    }
    layer.outputs = layer.inputs * (layer.type == "Maxpool" ? 1 : layer.width * layer.height);
  }

  void read_lstm(Layer &layer, bool in_training, int depth) {
    const bool has_softmax = !is_among(layer.type, {"LSTM", "SummLSTM"});
    const auto code_bits = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(layer.outputs - 1)));
    const int64_t fed_back = !has_softmax ? 0 : layer.type == "LSTMSoftmax" ? layer.outputs : code_bits;
    const int64_t width = cursor_.count(1);
    const StoredMatrix cell = layer.matrices.emplace_back(read_matrix(in_training));
    const int64_t recurrent = width - fed_back - layer.inputs;
    const bool is_2d = recurrent == 2 * cell.outputs;
    require_fit(cell.inputs == width && (is_2d || recurrent == cell.outputs));
    for (int gate = 0; gate < (is_2d ? 4 : 3); ++gate) {
      const StoredMatrix &matrix = layer.matrices.emplace_back(read_matrix(in_training));
      require_fit(matrix.inputs == cell.inputs && matrix.outputs == cell.outputs);
    }
    if (has_softmax) {
      layer.children.push_back(read_layer(depth + 1));
    }
    require_fit((has_softmax ? layer.children[0].outputs : cell.outputs) == layer.outputs);
  }

  void read_children(Layer &layer, int32_t flags, int depth) {
    constexpr int32_t kHasLearningRates = 64;
    const bool in_series = layer.type == "Series";
    const int64_t count = cursor_.count(1);
    const Layer &first = layer.children.emplace_back(read_layer(depth + 1));
    layer.inputs = first.inputs;
    layer.outputs = first.outputs;
    for (int64_t i = 1; i < count; ++i) {
      const Layer &child = layer.children.emplace_back(read_layer(depth + 1));
      require_fit(child.inputs == (in_series ? layer.outputs : layer.inputs));
      layer.outputs = child.outputs + (in_series ? 0 : layer.outputs);
    }
    if ((flags & kHasLearningRates) != 0) {
      cursor_.take(cursor_.count(0) * int64_t{sizeof(float)});
    }
  }

  Cursor &cursor_;
  std::optional<bool> is_int8_;  // known from the first matrix on
};

}  // namespace

StoredNetwork read_network(Cursor &cursor) {
  NetworkReader reader(cursor);
  Layer top = reader.read_layer(0);
  return {std::move(top), reader.is_int8()};
}

}  // namespace gpuimg::traineddata
