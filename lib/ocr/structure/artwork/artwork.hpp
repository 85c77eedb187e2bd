#pragma once

#include <vector>

#include "core/text.hpp"

namespace gpuimg {

// A straight line on the page: a rule, or the edge of a shaded area.
struct Stroke {
  double from_x = 0;
  double from_y = 0;
  double to_x = 0;
  double to_y = 0;
};

// What a page shows besides its words, in the pixels of the page as it was given.
struct Artwork {
  std::vector<Stroke> rules;
  std::vector<Box> pictures;  // they may overlap, and some may turn out to be tables or frames
  std::vector<Box> bold_text;
  std::vector<Box> unread;  // runs of marks that look like words, but gave none
};

}  // namespace gpuimg
