#pragma once

#include "denoise/estimate/patches.hpp"

namespace gpuimg::vsnr {

// Stripes draw a ridge through the spectrum's origin.
struct Ridge {
  Direction direction;  // of the stripes, to about half a degree
  double height = 0;    // the power on it, over that in the median direction
};

// The few highest, the clearest first.
std::vector<Ridge> find_ridges(Context &context, const std::vector<Patch> &patches);

}  // namespace gpuimg::vsnr
