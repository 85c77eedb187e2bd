#include "io/pdf/module/shapes.hpp"

#include <utility>
namespace gpuimg::pdf {
namespace {

// In points.
constexpr double kThinnestCover = 2.5;  // anything thinner is a rule
constexpr double kSmallestLetter = 2;
constexpr double kLargestLetter = 200;

// Bullets, arrowheads and round corners come alone or in pairs, and a mesh is made of simpler shapes than any
// letter. A stroked letter takes several subpaths.
constexpr Shapes::Lettering kFilledLetters{.fewest_points = 7, .fewest_in_row = 3};
constexpr Shapes::Lettering kStrokedLetters{.fewest_points = 3, .fewest_in_row = 8};

// The four sides of the frame between two rectangles.
std::array<PdfRectangle, 4> frame_between(const PdfRectangle &outer, const PdfRectangle &inner) {
  return {{{outer.left, outer.bottom, inner.left, outer.top},
           {inner.right, outer.bottom, outer.right, outer.top},
           {outer.left, outer.bottom, outer.right, inner.bottom},
           {outer.left, inner.top, outer.right, outer.top}}};
}

}  // namespace

void Shapes::perform(std::string_view word, const std::vector<double> &numbers, GraphicsState &state) {
  const std::vector<double> &n = numbers;
  const Affine &map = state.to_page;
  const Fill rule = word.ends_with('*') ? Fill::even_odd : Fill::nonzero;
  if (word == "re" && n.size() == 4) {
    path_.push_back({mapped(map, {n[0], n[1], n[0] + n[2], n[1] + n[3]}), 4, keeps_axes(map),
                     n[2] * n[3] * (map.xx * map.yy - map.xy * map.yx)});
  } else if (word == "m" || word == "l" || word == "c" || word == "v" || word == "y") {
    if (word == "m" || path_.empty()) {
      path_.emplace_back();
    }
    for (size_t i = 0; i + 1 < n.size(); i += 2) {
      add_point(mapped_point(map, n[i], n[i + 1]), n.size() == 2);
    }
  } else if (word == "W" || word == "W*") {
    path_clips_ = true;
  } else if (word == "n") {
    end_path(Fill::none, false, state);
  } else if (word == "f" || word == "F" || word == "f*") {
    end_path(rule, false, state);
  } else if (word == "S" || word == "s") {
    end_path(Fill::none, true, state);
  } else if (word == "B" || word == "B*" || word == "b" || word == "b*") {
    end_path(rule, true, state);
  }
}

void Shapes::add_point(const PdfRectangle &point, bool is_straight) {
  Subpath &subpath = path_.back();
  const bool is_square = subpath.points == 0 || around(point, last_point_).shorter_side() < 1e-3;
  first_point_ = subpath.points == 0 ? point : first_point_;
  const double twice_swept =
      subpath.points == 0 ? 0
                          : (last_point_.left - first_point_.left) * (point.top - first_point_.top) -
                                (last_point_.top - first_point_.top) * (point.left - first_point_.left);
  subpath = {around(subpath.box, point), subpath.points + 1, subpath.is_square && is_straight && is_square,
             subpath.area + twice_swept / 2};
  last_point_ = point;
}

void Shapes::end_path(Fill rule, bool strokes, GraphicsState &state) {
  const bool fills = rule != Fill::none;
  note_artwork(fills && state.fill.alpha > 0, strokes && state.stroke.alpha > 0, state);
  if (fills && state.fill.alpha > 0) {
    fill(rule, state);
  }
  if (strokes && state.stroke.alpha > 0) {
    stroke(state, fills);
  }
  if (std::exchange(path_clips_, false) && !path_.empty()) {
    clip(state);
  }
  path_.clear();
}

void Shapes::note_artwork(bool fills, bool strokes, const GraphicsState &state) {
  constexpr double kRoundedBox = 0.9;  // of its rectangle
  const double point = survey_.units_per_point;
  const auto add = [&](const PdfRectangle &area, const Ink &ink) {
    survey_.artwork.add_rectangle(overlap(area, state.clip), ink.shade, point);
  };
  for (size_t i = 0; i < path_.size() && (fills || strokes); ++i) {
    const Subpath &subpath = path_[i];
    const PdfRectangle box = subpath.box.grown(point / 10);
    const bool is_thin = box.shorter_side() < kThinnestCover * point;
    if (!is_thin && !subpath.is_square && std::abs(subpath.area) < kRoundedBox * subpath.box.area()) {
      survey_.artwork.add_curve(overlap(box, state.clip));
    } else if (is_thin || fills) {
      add(box, state.fill);
    }
    if (strokes && !is_thin && subpath.is_rectangle() && subpath.points >= 4) {
      for (const PdfRectangle &side : frame_between(box, box.grown(-point / 5))) {
        add(side, state.stroke);
      }
    }
  }
}

void Shapes::clip(GraphicsState &state) const {
  constexpr int64_t kPointsOfRoundedBox = 18;
  constexpr double kShareOfRoundedBox = 0.89;  // of its rectangle; a circle's points enclose 90%
  PdfRectangle whole;
  int64_t parts = 0;
  bool is_rounded_box = true;
  for (const Subpath &subpath : path_) {
    if (subpath.points > 1) {  // some writers end a path with a move
      whole = around(whole, subpath.box);
      is_rounded_box = ++parts == 1 && subpath.points <= kPointsOfRoundedBox &&
                       std::abs(subpath.area) >= kShareOfRoundedBox * subpath.box.area();
    }
  }
  state.clip = overlap(state.clip, whole);
  state.has_shaped_clip = state.has_shaped_clip || parts > 1 || !path_[0].is_rectangle();
  state.has_narrow_clip = state.has_narrow_clip || !is_rounded_box;
}

// Only a subpath within the one before it is seen as a hole, as in a frame around text.
void Shapes::fill(Fill rule, const GraphicsState &state) {
  for (size_t i = 0; i < path_.size(); ++i) {
    const PdfRectangle &box = path_[i].box;
    note_letter(path_[i], state.fill, kFilledLetters);
    if (i + 1 < path_.size() && box != path_[i + 1].box && box.contains(path_[i + 1].box) &&
        (rule == Fill::even_odd || path_[i].area * path_[i + 1].area < 0)) {
      for (const PdfRectangle &side : frame_between(box, path_[++i].box)) {
        paint(side, state.fill, state);
      }
    } else {
      paint(box, state.fill, state);
    }
  }
}

// A broad pen can cover text, and so can a thin one that scribbles in an annotation.
void Shapes::stroke(const GraphicsState &state, bool is_filled) {
  constexpr int64_t kPointsOfScribble = 16;
  const Affine &map = state.to_page;
  const double width = std::abs(state.line_width) * std::sqrt(std::abs(map.xx * map.yy - map.xy * map.yx));
  const double thinnest = kThinnestCover * survey_.units_per_point;
  for (const Subpath &subpath : path_) {
    const PdfRectangle area = subpath.box.grown(std::max(width / 2, 1e-3));
    if (!is_filled) {
      note_letter(subpath, state.stroke, kStrokedLetters);
    }
    if (width >= thinnest || area.shorter_side() < thinnest ||
        (state.is_in_annotation && subpath.points >= kPointsOfScribble)) {
      paint(area, state.stroke, state);
    } else {
      note_visible(overlap(area, state.clip), state.stroke);
    }
  }
}

void Shapes::paint(const PdfRectangle &area, const Ink &ink, const GraphicsState &state) {
  const PdfRectangle shown = overlap(area, state.clip);
  note_visible(shown, ink);
  if (shown.shorter_side() < kThinnestCover * survey_.units_per_point) {
    if (!shown.is_empty() && state.hides(ink)) {
      note_strip(shown, ink);
    }
    return;
  }
  if (ink.is_tiled) {
    survey_.add_unkeyed_picture(shown);
  }
  if (state.hides(ink)) {
    survey_.paints.push_back({shown, ink.shade});
  }
}

// Rules that lie side by side cover as a box does. Those of a table leave most of their rectangle empty.
void Shapes::note_strip(const PdfRectangle &strip, const Ink &ink) {
  constexpr double kLeastShare = 0.95;
  const Paint earlier = strips_;
  const PdfRectangle both = around(earlier.box, strip);
  if (earlier.box.is_empty() || earlier.box.area() + strip.area() < kLeastShare * both.area()) {
    strips_ = {strip, ink.shade};
    return;
  }
  strips_ = {both, earlier.shade == ink.shade ? ink.shade : kUnknownShade};
  if (both.shorter_side() < kThinnestCover * survey_.units_per_point) {
    return;
  }
  std::vector<Paint> &paints = survey_.paints;
  const bool has_text_since = !survey_.runs.empty() && survey_.runs.back().paints_before == paints.size();
  if (!paints.empty() && paints.back().box == earlier.box && !has_text_since) {
    paints.pop_back();
  }
  paints.push_back(strips_);
}

void Shapes::note_visible(const PdfRectangle &area, const Ink &ink) {
  constexpr double kWhite = 0.999;
  if (area.is_empty()) {
    return;
  }
  const bool is_on_image = survey_.last_image && meets_any(area, survey_.pictures);
  if (is_on_image) {
    survey_.last_image->is_plain = false;
  }
  survey_.has_shapes = survey_.has_shapes || is_on_image || ink.shade < kWhite;
}

// Letters follow each other closely and are of similar size, but not all of one size as a plot's markers are.
void Shapes::note_letter(const Subpath &subpath, const Ink &ink, const Lettering &kind) {
  constexpr double kLargestRatio = 3;
  const PdfRectangle &box = subpath.box;
  const double size = box.longer_side();
  const double points = size / survey_.units_per_point;
  if (subpath.is_rectangle() || subpath.points < kind.fewest_points || points < kSmallestLetter ||
      points > kLargestLetter || ink.is_tiled || last_letter_.contains(box)) {
    return;
  }
  const PdfRectangle last = std::exchange(last_letter_, box);
  const bool is_next = size < kLargestRatio * last.longer_side() &&
                       last.longer_side() < kLargestRatio * size &&
                       !overlap(box.grown(size), last).is_empty();
  const bool is_alike =
      std::abs(box.width() - last.width()) + std::abs(box.height() - last.height()) < size / 100;
  const PdfRectangle room = box.grown(2 * size);
  row_ = is_next ? row_ : Row();
  row_.box = around(row_.box, room);
  row_.letters += is_next && is_alike ? 0 : 1;
  add_to_key(row_.key, box, subpath.points, ink.shade);
  survey_.small_shapes = around(survey_.small_shapes, room);
  if (row_.letters < kind.fewest_in_row) {
    return;
  }
  if (!std::exchange(row_.is_listed, true)) {
    add_box(survey_.lettering, row_.box);
  }
  survey_.lettering.back() = around(survey_.lettering.back(), room);
  ++survey_.letters_in_rows;
  add_to_key(survey_.pictures_key, row_.key);
}

}  // namespace gpuimg::pdf
