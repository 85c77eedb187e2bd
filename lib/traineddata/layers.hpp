#pragma once

#include <vector>

#include "traineddata/cursor.hpp"

namespace gpuimg::traineddata {

// Rows of inputs + 1 weights, the bias last: int8 with a double scale for each row, or doubles.
struct StoredMatrix {
  int64_t inputs = 0;
  int64_t outputs = 0;
  bool is_int8 = false;
  std::string_view weights;
  std::string_view scales;
};

// A layer of any type that Tesseract has. It refers to the file's bytes.
struct Layer {
  std::string_view type;
  int64_t inputs = 0;
  int64_t outputs = 0;
  // Of an Input (0 for any), or of the window of a Convolve, Maxpool or Reconfig.
  int64_t width = 0;
  int64_t height = 0;
  std::vector<StoredMatrix> matrices;  // an LSTM's are those of its candidate, input, forget and output gates
  std::vector<Layer> children;
};

struct StoredNetwork {
  Layer top;
  bool is_int8 = false;
};

// Fails unless every length is within the file and the layers fit each other.
StoredNetwork read_network(Cursor &cursor);

}  // namespace gpuimg::traineddata
