#pragma once

#include "core/buffer.hpp"
#include "interface/lines.hpp"

namespace gpuimg::cpu {

// The network's input, column by column, with a border of one pixel all round.
struct LineImage {
  const float *corner = nullptr;  // of the border
  int64_t stride = 0;
};

struct StripScratch {
  Buffer chunk;
  Buffer row_weights;
  Buffer columns;
  Buffer scaled;
  Buffer image;
};

// Crops, scales and normalises a strip. The result lasts until `scratch` is used again.
LineImage prepare_strip(const PagePixels &page, const Strip &strip, int height, StripScratch &scratch);

}  // namespace gpuimg::cpu
