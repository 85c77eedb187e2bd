// Program code and other text whose lines and spaces must stay as they are.
#pragma once

#include "ocr/structure/level_page.hpp"

namespace gpuimg::structure {

// Of lines that stand close together, in one kind of type. Shares run from 0 to 1.
struct StanzaMeasures {
  int lines = 0;
  bool is_caption = false;
  bool has_fixed_pitch = false;
  bool is_set_off = false;  // by that pitch, which the sizes of a PDF's own words prove, from the page's text
  double code = 0;          // the share of lines with some sign of code
  double statements = 0;    // of lines that start or end as only code does
  double prose = 0;         // of lines that are long and have only words
};

enum class StanzaKind {
  text,
  undecided,  // it is part of a listing that it stands beside
  preformatted,
  code,
};

constexpr StanzaKind kind_of(const StanzaMeasures &found) {
  if (found.is_caption) {
    return StanzaKind::text;
  }
  if (!found.has_fixed_pitch) {
    return found.lines > 2 && found.code > 0.6 && found.statements > 0.4 ? StanzaKind::code
                                                                         : StanzaKind::text;
  }
  if (found.code >= 0.4 && found.statements > 0.1 && found.prose < 0.3) {
    return StanzaKind::code;
  }
  return found.is_set_off   ? StanzaKind::preformatted
         : found.prose == 0 ? StanzaKind::undecided
                            : StanzaKind::text;
}

struct Listing {
  Area area;
  std::vector<int> words;  // row by row
  std::string text;
  bool may_be_table = false;
};

std::vector<Listing> find_listings(const LevelPage &page, const std::vector<bool> &is_taken);

}  // namespace gpuimg::structure
