// The levels at which a region of a page is worth cutting.
#pragma once

#include <vector>

#include "ocr/layout/display/planes.hpp"
#include "ocr/layout/histogram.hpp"

namespace gpuimg::layout {

// Pixels of a plane below `level` are ink.
struct Cut {
  Plane plane = Plane::dark;
  uint8_t level = 0;
  bool takes_paper = false;  // then only outlined letters stand free of it
};

// Of a sample of the region's pixels.
struct RegionColours {
  Histogram lumas;
  bool has_colours = false;
  bool is_bilevel = false;
};

// Those of one plane follow each other.
std::vector<Cut> choose_cuts(const RegionColours &region);

}  // namespace gpuimg::layout
