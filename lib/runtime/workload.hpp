#pragma once

#include "backends/jobs.hpp"

namespace gpuimg {

// The size of a job, as far as its time depends on it.
struct Workload {
  Operation operation = Operation::canny;
  double planes = 1;          // slices times channels
  double pixels = 0;          // of one plane, padding included
  double steps = 1;           // passes over each plane
  double transfer_bytes = 0;  // input and output, if a GPU does the job
  bool needs_f64 = false;
};

}  // namespace gpuimg
