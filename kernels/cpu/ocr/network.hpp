// The network's arithmetic around its matrix products. Pointers to floats and sums are aligned as a Buffer.
#pragma once

#include "interface/lines.hpp"

namespace gpuimg::cpu {

// The most rows that these take. Their arrays must have room for this many, however few are used.
constexpr int kMaxRows = 20;
static_assert(kMaxRows >= LineBatch::kCpuGroup && kMaxRows % 4 == 0);

// Matrix::features as floats, which hold its sums exactly, tap by tap.
struct alignas(64) FeatureWeights {
  float taps[TAPS][FEATURES];
  float bias[FEATURES];
  float scales[FEATURES];
};

// Pools `count` neighbouring steps of one row. `patch` is the pixel left of and above the first pool, in an
// image of columns `stride` apart. Gives FEATURES values for each step.
void find_features(const FeatureWeights &weights, const float *patch, int64_t stride, int count,
                   int8_t *features);

// One step of CELL_BLOCK cells for each of `rows` sequences. A row of `sums`, like `scales`, has one gate
// after the other; one of `states` or `outputs` has the cells.
void update_cells(const int32_t *sums, const float *scales, int rows, float *states, int8_t *outputs);

// Turns a step's sums into its best labels, and spoils the sums. `labels` is a multiple of CELL_BLOCK.
// `masked` is null, or as in Network.
Step pick_labels(int32_t *sums, const float *scales, const int32_t *masked, int labels, int blank);

}  // namespace gpuimg::cpu
