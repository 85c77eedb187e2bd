// What a page's operators put where. content.cpp measures this, and visibility.cpp decides from it.
#pragma once

#include <set>

#include "io/pdf/module/artwork_list.hpp"
#include "io/pdf/module/objects.hpp"

namespace gpuimg::pdf {

// A shade is a colour's brightness, from 0 for black to 1 for white.
constexpr double kUnknownShade = -1;
constexpr double kLightestInk = 0.9;
constexpr int64_t kMostGlyphs = 200'000;

// What one operator shows of text.
struct TextRun {
  enum class Role {
    own,
    on_top,      // own text over other text that was covered first
    invisible,   // not painted or under an image, as an OCR layer is; or too small to see
    unreadable,  // its font does not name its characters
  };

  // Modes of rendering.
  static constexpr int kFilled = 0;
  static constexpr int kStroked = 1;
  static constexpr int kFilledAndStroked = 2;
  static constexpr int kInvisible = 3;
  static constexpr int kOnlyClips = 7;  // those between paint as the first three do, and clip

  Role role = Role::own;
  PdfRectangle core;  // around the middle band of its letters; empty if it has only spaces
  double em = 0;      // in the page's units
  double shade = kUnknownShade;
  bool is_masked = false;  // a clip or a soft mask may hide some of it
  bool is_simple = false;  // it is level, and the places and characters of its glyphs are known
  bool has_ocr_font = false;
  size_t paints_before = 0;  // in Survey::paints
  size_t glyphs_end = 0;     // in Survey::glyphs

  QPDFObjGen form;   // whose content has the operator; none for the page's
  size_t begin = 0;  // of the operands in that content
  size_t end = 0;
  std::string line_move;  // operators that do the rest of what ' or " does
  int mode = kFilled;
  bool continues = false;  // it starts where the run before it ends

  [[nodiscard]] bool clips() const { return mode > kInvisible; }
};

// An area that may cover text or lie behind it.
struct Paint {
  PdfRectangle box;
  double shade = kUnknownShade;
  PdfRectangle solid_image;  // the part that an image is sure to cover, unless it is a patch or a stamp
};

struct PlacedImage {
  Object stream;
  Affine placement;
  bool is_plain = false;  // it shows whole and as it is stored, and only text was drawn over it
};

// One use of a form, or one annotation.
struct Drawn {
  Object object;
  size_t first_run = 0;
  size_t end_run = 0;
};

// A list that stays short: past a limit, its last box grows instead.
inline void add_box(std::vector<PdfRectangle> &boxes, const PdfRectangle &box) {
  constexpr size_t kMost = 64;
  if (boxes.size() < kMost) {
    boxes.push_back(box);
  } else {
    boxes.back() = around(boxes.back(), box);
  }
}

// Mixes values into a hash.
template <class... Values>
void add_to_key(uint64_t &key, const Values &...values) {
  const auto add = [&](const auto &value) {
    constexpr uint64_t kPrime = 0x100000001B3;
    key =
        key * kPrime + std::hash<std::string_view>()({reinterpret_cast<const char *>(&value), sizeof value});
  };
  (add(values), ...);
}

struct Survey {
  PdfRectangle box;  // of the page
  double units_per_point = 1;

  std::vector<TextRun> runs;
  int64_t code_count = 0;                       // in the runs
  std::optional<std::vector<PdfGlyph>> glyphs;  // only on request, and no more than kMostGlyphs
  bool has_actual_text = false;                 // which stands in for some of them
  std::vector<Paint> paints;
  std::vector<PdfRectangle> pictures;
  uint64_t pictures_key = 0;
  bool has_unkeyed_picture = false;  // that the key does not tell from another
  std::optional<PlacedImage> last_image;
  double finest_scan = 0;               // pixels a unit, among the images that cover much of the page
  PdfRectangle small_shapes;            // around all that could be letters
  std::vector<PdfRectangle> lettering;  // around those that stand in rows
  int64_t letters_in_rows = 0;
  bool has_shapes = false;  // any at all, but for white ones on bare paper
  ArtworkList artwork;

  std::vector<Drawn> forms;  // each after those within it
  std::vector<Drawn> annotations;
  std::set<std::string> drawn_names;  // of XObjects
  bool is_complete = true;            // false if there was too much to follow, or it could not be unpacked
  std::string damage;

  void add_unkeyed_picture(const PdfRectangle &place) {
    add_box(pictures, place);
    has_unkeyed_picture = true;
  }
};

}  // namespace gpuimg::pdf
