#pragma once

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// Which way the lines of a page run.
struct Direction {
  bool sideways = false;
  double slope = 0;  // their fall to the right; for a sideways page, after a quarter turn
};

Direction find_direction(const std::vector<Blob> &blobs, bool may_be_sideways);

}  // namespace gpuimg::layout
