#pragma once

#include <cstdint>

#include "core/buffer.hpp"

namespace gpuimg::cpu {

// Int8 weights in the order and width that this processor's best dot product wants.
class PackedWeights {
 public:
  static constexpr int kPanel = 64;  // outputs that multiply() makes at once

  // Output i is bias[sources[i]] plus the dot product with that row of `weights`; 0 where the source is -1.
  // There are whole panels of sources, and `depth`, the length of a row, is a multiple of 16.
  PackedWeights(const int8_t *weights, const int32_t *bias, int depth, const int *sources, int outputs);

  // Turns `rows` vectors of `depth` values into what multiply() reads.
  const void *stage(const int8_t *values, int rows, Buffer &staged) const;
  // sums[row * kPanel + i] becomes output panel * kPanel + i of each row.
  void multiply(int panel, const void *staged, int rows, int32_t *sums) const;

  struct Kernel;

 private:
  const Kernel &kernel_;
  int depth_;
  Buffer memory_;
  int32_t *bias_;
  std::byte *weights_;
};

}  // namespace gpuimg::cpu
