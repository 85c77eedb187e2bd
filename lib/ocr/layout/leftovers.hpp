// Other ways of looking at the ink that the first reading of a page did not account for.
#pragma once

#include <memory>
#include <optional>

#include "ocr/layout/layout.hpp"

namespace gpuimg::layout {

enum class Lens : uint8_t {
  stray,     // ink in no line: a label in a picture, a page number, a lone brace
  turned,    // lines that run up or down the page
  light,     // light letters in a dark shape
  display,   // letters that are slanted, outlined or glossy, or stand on a picture
  faint,     // ink that the threshold passed over
  speckled,  // print on coarse shading
  dotted,    // letters made of separate dots
  raised,    // a footnote's number
  widened,   // a doubtful line of very narrow letters, as on receipts, at twice its width
  closer,    // a doubtful word, by itself and larger
  respaced,  // a doubtful number, with the same white between all its marks
  dashed,    // a line with a dash drawn after its right end
};

// What may be a line. It runs from left to right in a frame of its own.
struct Leftover {
  Lens lens = Lens::stray;
  TextLine line;
  Affine to_sheet;
  std::shared_ptr<const Scan> redrawn;  // what to cut it from, if not the sheet
  std::optional<TextLine> as_redrawn;   // where it lies there, if not as on the sheet
  bool is_plainly_text = false;         // however it reads
  size_t original = 0;                  // of a widened or dashed line, its place in the analysis
};

struct Stretch {
  double left = 0;
  double right = 0;
};

// How far the first reading of a line can be relied on.
struct Account {
  bool has_text = false;
  bool is_doubtful = false;
  bool is_illegible = false;
  bool may_be_upside_down = false;
  bool is_poor_print = false;  // illegible, yet plainly a line of letters
  bool has_signs = false;      // its script has, and it was read well enough to be sure of that
  Stretch sure;                // from its first sure word to its last one
  std::vector<Stretch> doubtful_numbers;
  std::vector<Stretch> doubtful_words;
};

// A line of the sheet as it is seen with the sheet upside down.
Leftover upside_down(TextLine line, const Scan &sheet);

// `accounts` has an entry for each line of the analysis. The lines of each lens come in reading order.
std::vector<Leftover> find_leftovers(const PageAnalysis &page, const std::vector<Account> &accounts);

}  // namespace gpuimg::layout
