#pragma once

#include <map>
#include <utility>

#include "io/pdf/module/objects.hpp"
#include "io/pdf/module/to_unicode.hpp"

namespace gpuimg::pdf {

// Enough of a font to tell where its text lies. Lengths are shares of the font's size.
struct Font {
  // Where the widths are not known, a line's average lies between these.
  static constexpr double kNarrowest = 0.3;
  static constexpr double kWidest = 0.75;

  int code_bytes = 1;
  bool is_bold = false;
  bool is_vertical = false;
  bool has_widths = false;
  bool is_readable = true;  // it says which characters its codes stand for
  bool is_for_ocr = false;  // it has no shapes, and serves an invisible layer
  double em = 1;            // a Type 3 font has a scale of its own
  // The band around the baseline in which every letter has ink.
  double core_bottom = 0.1;
  double core_top = 0.5;
  double ascent = 0.95;  // these two are what Poppler assumes
  double descent = -0.35;
  double default_width = kWidest;
  std::vector<float> widths;  // by code
  std::vector<Spelling> spellings;

  [[nodiscard]] double width(size_t code) const {
    return code < widths.size() ? widths[code] : default_width;
  }
  [[nodiscard]] Spelling spelling(size_t code) const {
    return code < spellings.size() ? spellings[code] : Spelling();
  }
};

// The fonts of one file that were used last.
class Fonts {
 public:
  // Some codes are spelled only with `opens_program`, which takes longer.
  std::shared_ptr<const Font> get(const Object &dictionary, bool opens_program);

 private:
  std::map<std::pair<QPDFObjGen, bool>, std::shared_ptr<const Font>> known_;
};

}  // namespace gpuimg::pdf
