#pragma once

#include <cmath>

#include "ocr/layout/blobs.hpp"
#include "ocr/layout/warp.hpp"
#include "ocr/layout/writing.hpp"

namespace gpuimg::layout {

// Letters of one line differ in height by less than this factor.
constexpr double kOtherSize = 2.2;

// A blob where it would lie if the lines were level.
struct Piece {
  Rect box;
  const Blob *blob = nullptr;
  int next = -1;  // in its fragment
};

// The rows that some letters take up, on average.
struct Band {
  double top = 0;
  double bottom = 0;

  [[nodiscard]] double height() const { return bottom - top; }
  [[nodiscard]] double middle() const { return (top + bottom) / 2; }
  [[nodiscard]] double overlap(const Band &other) const {
    return std::min(bottom, other.bottom) - std::max(top, other.top);
  }
  [[nodiscard]] Band towards(const Band &other, double share) const {
    return {top + share * (other.top - top), bottom + share * (other.bottom - bottom)};
  }
  // Whether letters in the two can follow each other in a line.
  [[nodiscard]] bool continues(const Band &other) const {
    const double lower = std::min(height(), other.height());
    return overlap(other) >= lower / 2 && std::max(height(), other.height()) <= kOtherSize * lower;
  }
};

inline Band band_of(const Rect &box) {
  return {static_cast<double>(box.top), static_cast<double>(box.bottom)};
}

// Letters of like size that follow each other closely: a word or a few, and never text of two columns.
struct Fragment {
  Rect box;
  Band head;  // at its left end
  Band tail;
  double height = 0;  // the mean of its letters
  int letters = 0;
  int aligned = 0;  // letters whose top or bottom is level with that of the one before
  int stroked = 0;  // letters that are more than a dot or a dash
  int first = -1;   // piece
  int last = -1;

  [[nodiscard]] bool is_word() const {
    return letters >= 3 && 2 * aligned >= letters && 3 * stroked >= letters;
  }
  [[nodiscard]] Band band_at(double x) const {
    return head.towards(tail, std::clamp((x - box.left) / box.width(), 0.0, 1.0));
  }
};

// A page's blobs, sorted by what they may be. Pieces and text go from left to right.
struct Fragments {
  Warp warp{0};
  Writing writing;
  // The mean height of a letter of the main text, and the unit of most lengths: about 1.2 x-heights, or a
  // little over half an em.
  double size = 0;
  double stroke_width = 0;
  std::vector<Piece> pieces;
  std::vector<Fragment> text;
  std::vector<int> small;   // pieces: punctuation, accents and specks
  std::vector<int> large;   // pieces: initials, letters that touch across lines, pictures, rules and borders
  std::vector<Rect> walls;  // that part columns, as level as the pieces
};

// No fragment crosses one of the `walls`.
Fragments find_fragments(const std::vector<Blob> &blobs, double skew, const Writing &writing = {},
                         const std::vector<Rect> &walls = {});

}  // namespace gpuimg::layout
