#pragma once

#include <compare>

#include "interface/jobs.hpp"

namespace gpuimg {

// The size of a job, as far as its time depends on it.
struct Workload {
  Operation operation = Operation::canny;
  int64_t slices = 1;
  int64_t slice_pixels = 0;  // over all channels, padding included
  int64_t slice_bytes = 0;   // of input and output
  int steps = 0;             // of a solve
  int variant = 0;           // tells apart jobs of one size that run different code
  bool needs_f64 = false;

  [[nodiscard]] double pixels() const {
    return static_cast<double>(slices) * static_cast<double>(slice_pixels);
  }
  auto operator<=>(const Workload &) const = default;
};

inline const char *operation_name(Operation operation) {
  return operation == Operation::canny ? "canny" : operation == Operation::denoise ? "denoise" : "ocr";
}

}  // namespace gpuimg
