#pragma once

#include <complex>

#include "io/pdf/module/glyph_kinds.hpp"

namespace gpuimg::pdf {

// Follows a page's glyphs in the order of drawing, and finds whether a line may end in a hyphen that is not
// within a word, as in "100-".
class DashFinder {
 public:
  using Point = std::complex<double>;

  // `start` and `end` are on the baseline. They and `em` are in the page's units.
  void add(GlyphKind kind, Point start, Point end, double em) {
    constexpr double kNarrowestSpace = 0.15;  // in ems
    constexpr double kWidestSpace = 1;
    if (kind == GlyphKind::space) {
      return;
    }
    if (last_ == GlyphKind::hyphen && std::abs(start - end_) > kWidestSpace * em) {
      has_found_ = has_found_ || !follows_letter_ || kind != GlyphKind::letter;
    }
    if (kind == GlyphKind::hyphen) {
      follows_letter_ = last_ == GlyphKind::letter && std::abs(start - end_) < kNarrowestSpace * em;
    }
    last_ = kind;
    end_ = end;
  }

  [[nodiscard]] bool has_found() const { return has_found_ || last_ == GlyphKind::hyphen; }

 private:
  GlyphKind last_ = GlyphKind::other;
  Point end_;
  bool follows_letter_ = false;  // the last hyphen does
  bool has_found_ = false;
};

}  // namespace gpuimg::pdf
