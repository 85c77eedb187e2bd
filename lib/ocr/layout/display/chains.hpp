// Straight rows of letters, at any slant up to half a right angle, among blobs that are mostly no text.
#pragma once

#include <vector>

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

struct Chain {
  std::vector<Rect> letters;  // from left to right
  double height = 0;          // of the usual one's box
  double slope = 0;           // the baseline's fall to the right
  double foot = 0;            // its y below the middle of the first letter
  int standing = 0;           // letters whose feet are on it
  int stroked = 0;            // that are more than a dot or a bar; those that touch count singly

  [[nodiscard]] double baseline_at(double x) const { return foot + slope * (x - letters.front().centre_x()); }
};

// Whether a blob has the size and the strokes of a letter, or of a few that touch.
bool may_be_in_a_chain(const Blob &blob);

// `blobs` have passed that test. A chain that might be level with the page, whose lines fall by `slope`, is
// taken to be.
std::vector<Chain> find_chains(const std::vector<Blob> &blobs, double slope);

}  // namespace gpuimg::layout
