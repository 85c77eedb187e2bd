#pragma once

#include <numeric>

#include "io/pdf/module/font.hpp"
#include "io/pdf/module/survey.hpp"

namespace gpuimg::pdf {

// The colour for filling or for stroking.
struct Ink {
  enum class Space {
    plain,  // grey, RGB or CMYK
    tints,  // of spot colours
    other,
  };

  double shade = 0;
  double alpha = 1;
  Space space = Space::plain;
  bool is_tiled = false;  // a pattern that may hold anything
};

struct GraphicsState {
  Affine to_page;
  PdfRectangle clip;             // around the real one
  bool has_shaped_clip = false;  // it is less than that rectangle
  bool has_narrow_clip = false;  // it lacks more of it than round corners do
  bool has_soft_mask = false;
  bool is_optional = false;  // within a layer, which may be hidden
  bool is_in_annotation = false;
  bool multiplies = false;  // or blends in any way but the normal one
  double group_alpha = 1;
  Ink fill;
  Ink stroke;
  double line_width = 1;

  std::shared_ptr<const Font> font;
  double font_size = 0;
  double character_spacing = 0;
  double word_spacing = 0;
  double stretch = 1;
  double leading = 0;
  double rise = 0;
  int text_mode = 0;

  // Whether this ink, or a few coats of it, may leave text illegible. A highlighter's colours multiply, and
  // do not.
  [[nodiscard]] bool hides(const Ink &ink) const {
    constexpr double kLeastAlpha = 0.6;
    constexpr double kLightestHiding = 0.15;
    return ink.alpha * group_alpha >= kLeastAlpha && (!multiplies || ink.shade <= kLightestHiding);
  }

  [[nodiscard]] bool paints_plainly() const {
    return fill.alpha * group_alpha >= 1 && !has_shaped_clip && !has_soft_mask && !is_optional;
  }
};

inline Affine matrix_of(const std::vector<double> &m) {
  return m.size() == 6 ? Affine{.xx = m[0], .xy = m[2], .x0 = m[4], .yx = m[1], .yy = m[3], .y0 = m[5]}
                       : Affine();
}

inline bool keeps_axes(const Affine &map) {
  return (map.xy == 0 && map.yx == 0) || (map.xx == 0 && map.yy == 0);
}

// Of grey, RGB or CMYK.
inline double shade_of(const std::vector<double> &colour) {
  const auto luma = [&] { return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]; };
  switch (colour.size()) {
    case 1:
      return std::clamp(colour[0], 0.0, 1.0);
    case 3:
      return std::clamp(luma(), 0.0, 1.0);
    case 4:
      return std::clamp(1 - luma() - colour[3], 0.0, 1.0);
    default:
      return kUnknownShade;
  }
}

// A spot colour is taken for black, so that text in the colour of its background is in doubt.
inline double shade_of(const std::vector<double> &colour, Ink::Space space) {
  if (space == Ink::Space::tints) {
    return std::clamp(1 - std::accumulate(colour.begin(), colour.end(), 0.0), 0.0, 1.0);
  }
  return space == Ink::Space::plain ? shade_of(colour) : kUnknownShade;
}

}  // namespace gpuimg::pdf
