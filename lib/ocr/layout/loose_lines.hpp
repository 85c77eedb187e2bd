#pragma once

#include <optional>

#include "core/page_layout.hpp"
#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// What some marks in a row show.
struct RowMeasures {
  int letters = 0;
  int aligned = 0;    // whose top or bottom is level with that of the one before
  int stroked = 0;    // that are more than a dot or a dash
  double height = 0;  // their mean, in pixels
  double width = 0;
  double length = 0;  // of the row
};

// Whether they are worth reading. Upright digits in a column also stand in a row when the page is turned, but
// they are then wider than high, and far apart.
bool looks_like_words(const RowMeasures &row, bool is_turned);

// The lines that look like words among some of a page's blobs, in reading order. Most blobs may be no text.
std::vector<TextLine> find_loose_lines(const std::vector<Blob> &blobs, double slope, bool is_turned);

// Of the marks that reach into a band, which may lack their ascenders and descenders and its own ends.
std::optional<TextLine> line_in_band(const std::vector<Blob> &blobs, const Rect &band);

// For a band that is wider than high, and whose letters do not show. It gets a mark for each square.
TextLine line_filling(const Rect &band);

// By a map that keeps it running to the right.
TextLine mapped_line(const TextLine &line, const Affine &map);

// A line of one mark.
TextLine line_of_mark(const Rect &mark);

}  // namespace gpuimg::layout
