// A page's words and rules, turned so that its lines are level. Lengths are in the page's pixels.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "core/page_layout.hpp"
#include "ocr/structure/artwork/artwork.hpp"

namespace gpuimg::structure {

// Lines whose middles differ by less stand in one row. In ems.
constexpr double kSameHeight = 0.45;

// The default one is empty, and adds nothing to another.
struct Span {
  double from = HUGE_VAL;
  double to = -HUGE_VAL;

  [[nodiscard]] double length() const { return to - from; }
  [[nodiscard]] double middle() const { return (from + to) / 2; }
  [[nodiscard]] bool holds(double place) const { return place >= from && place <= to; }
  // Negative for a gap.
  [[nodiscard]] double overlap(const Span &other) const {
    return std::min(to, other.to) - std::max(from, other.from);
  }
  [[nodiscard]] Span grown(double margin) const { return {from - margin, to + margin}; }
  void include(const Span &other) { *this = {std::min(from, other.from), std::max(to, other.to)}; }
};

struct Area {
  Span x;
  Span y;

  [[nodiscard]] double size() const { return x.length() * y.length(); }
  [[nodiscard]] bool holds(double at_x, double at_y) const { return x.holds(at_x) && y.holds(at_y); }
  [[nodiscard]] double shared(const Area &other) const {
    return std::max(x.overlap(other.x), 0.0) * std::max(y.overlap(other.y), 0.0);
  }
  void include(const Area &other) {
    x.include(other.x);
    y.include(other.y);
  }
};

struct Word {
  const TextElement *source = nullptr;
  Area ink;
  double y = 0;   // halfway up a capital
  double em = 0;  // the font's size
  int line = 0;
  bool follows_space = true;
  bool is_bold = false;
  bool is_turned = false;     // against the page's other text
  bool is_stray = false;      // a rule or a wide space that was read as a character
  bool is_set_aside = false;  // as a line's number in the margin, or as code, so that it is in no table
  bool is_number = false;
  bool has_small_letter = false;

  [[nodiscard]] const std::string &text() const { return source->text; }
};

struct Line {
  std::vector<int> words;  // in reading order
  Span x;
  double y = 0;
  double em = 0;
  int block = 0;  // in the tree of text. Those of a PDF's own lines are guesses, and all count as one.
  int paragraph = 0;
  bool is_own = false;
  TextDirection direction = TextDirection::left_to_right;
};

struct Rule {
  double at = 0;
  Span along;
};

struct LevelPage {
  Affine to_input;
  Box input;
  Area paper;
  double em = 0;            // of most of the text
  double space = 0;         // between its words, in ems. A typewriter's is twice as wide as a printer's.
  std::vector<Word> words;  // as words_of() has them
  std::vector<Line> lines;
  std::vector<Rule> level_rules;    // from top to bottom
  std::vector<Rule> upright_rules;  // from left to right
  std::vector<Area> pictures;
  std::vector<Area> unread;  // runs of marks that may be words

  // In the input's pixels.
  [[nodiscard]] Box box_of(const Area &area) const;
};

LevelPage level_page(const TextElement &text, const Artwork &artwork);

// `line` with only some of its words.
Line part_of(const LevelPage &page, const Line &line, std::span<const int> words);

// Those of sorted `rules` that lie at `places`.
std::span<const Rule> rules_at(std::span<const Rule> rules, const Span &places);
// The share of `along` that they cover.
double ruled_share(std::span<const Rule> rules, const Span &places, const Span &along);

}  // namespace gpuimg::structure
