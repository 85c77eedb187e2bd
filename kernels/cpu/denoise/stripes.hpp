#pragma once

#include "interface/workbench.hpp"

namespace gpuimg::cpu {

// Rows [first, end) of a launch.
struct StripeRows {
  const void *parameters;
  i32 columns;
  i32 first;
  i32 end;
  float *from;
  float *to;
};

void run_stripe_kernel(StripeKernel kernel, const StripeRows &rows);

}  // namespace gpuimg::cpu
