#pragma once

#include <optional>

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// Which way the lines of a page run.
struct Direction {
  bool sideways = false;
  double slope = 0;  // their fall to the right; for a sideways page, after a quarter turn
};

Direction find_direction(const std::vector<Blob> &blobs, bool may_be_sideways);

// For scripts whose letters have parts above each other, where the nearest neighbour says nothing. Gives
// nothing if the page does not show it.
std::optional<bool> lies_sideways(const std::vector<Blob> &blobs);

}  // namespace gpuimg::layout
