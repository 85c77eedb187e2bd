#pragma once

#include "interface/lines.hpp"

namespace gpuimg::gpu {

#include "kernels/common/ocr/lstm_shapes.h"

// A network's weights in one buffer, as the kernels read them. Places count 16 bytes.
class NetworkTables {
 public:
  NetworkTables(const Network &network, bool for_tensor_cores);

  [[nodiscard]] std::vector<int32_t> pack() const;

  // The features' table is first.
  [[nodiscard]] i32 layer_place(size_t layer) const { return places_.at(layer); }
  [[nodiscard]] i32 labels_place() const { return places_.back(); }
  [[nodiscard]] i32 depth(const Lstm &layer) const;

 private:
  void pack_layer(const Lstm &layer, int32_t *words) const;

  const Network &network_;
  bool for_tensor_cores_;
  std::vector<i32> places_;
};

}  // namespace gpuimg::gpu
