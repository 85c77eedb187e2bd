#include "ocr/layout/pictures.hpp"

#include <optional>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

// In letter heights.
constexpr double kSmallestPicture = 5;
constexpr double kDetached = 1.5;
constexpr double kLongLine = 14;
constexpr double kWidestLetter = 1.4;
constexpr double kWhiteAroundLoneLetter = 1.0 / 3;

// Shares of letters.
constexpr double kTidy = 0.55;
constexpr double kRoughlyAligned = 0.4;
constexpr double kHardlyAnyWords = 0.2;
constexpr double kMostlyWords = 0.6;
constexpr double kSomeWords = 0.4;
constexpr int kLettersOfAPage = 200;

constexpr double kFillOfAnOutline = 0.05;
constexpr int64_t kMostRunsInPlainShape = 2;  // a row
constexpr double kBorder = 0.75;              // the least share of the page that it encloses
constexpr double kLeastFill = 0.15;           // of a picture or a letter; a frame has less
// The most black around some marks, over that among them.
constexpr double kInkAroundLabel = 0.25;  // in a picture
constexpr double kInkAroundText = 0.45;
constexpr double kInkAroundTidyText = 0.7;
constexpr double kInkAroundLoneLetter = 1.1;  // with its own

struct Tally {
  int letters = 0;
  int pairs = 0;  // of neighbours within fragments
  int aligned = 0;
  int stroked = 0;
  int in_words = 0;
  double heights = 0;

  void add(const Fragment &fragment) {
    letters += fragment.letters;
    pairs += fragment.letters - 1;
    aligned += fragment.aligned;
    stroked += fragment.stroked;
    in_words += fragment.is_word() ? fragment.letters : 0;
    heights += fragment.letters * fragment.height;
  }
  [[nodiscard]] bool is_tidy() const { return aligned >= kTidy * letters && 3 * stroked >= letters; }
};

template <class Visit>
void for_each_fragment(const Links &links, int first, int last, const Visit &visit) {
  for (int i = first; i != links.after[last]; i = links.after[i]) {
    visit(i);
  }
}

// A rule runs through the window and on past its ends, and has white beside it.
double black_but_for_a_rule(const Bitmap &ink, const Rect &window) {
  const double black = count_black(ink, window);
  double in_rules = 0;
  bool has_white_row = false;
  for (int y = window.top; black >= window.width() && y < window.bottom; ++y) {
    const Rect row{window.left, y, window.right, y + 1};
    const Rect longer = row.grown(window.height() / 2.0, 0);
    in_rules += count_black(ink, longer) == longer.width() ? row.width() : 0;
    has_white_row = has_white_row || count_black(ink, row) == 0;
  }
  return has_white_row ? black - in_rules : black;
}

// What a sheet lies on. It is a plain shape at the edge, as at a torn corner; or it runs round most of the
// page, whose middle is much lighter than it.
bool is_border(const Blob &blob, const Bitmap &ink) {
  if (!bounds_of(ink).holds(blob.box.grown(1, 1)) && blob.runs < kMostRunsInPlainShape * blob.box.height()) {
    return true;
  }
  const Rect middle = blob.box.grown(-blob.box.width() / 4.0, -blob.box.height() / 4.0);
  return blob.box.area() > kBorder * bounds_of(ink).area() &&
         2 * count_black(ink, middle) < blob.fill() * middle.area();
}

}  // namespace

// A large blob is a picture, and not a frame or a scanner's border, if little in its box looks like words. So
// is a page with hardly any.
Pictures::Pictures(const Fragments &page, const Bitmap &ink) : page_(page), ink_(ink) {
  const auto is_amid_specks = [&](const Fragment &fragment) {
    return page.pieces[fragment.first].blob->is_amid_specks;
  };
  Tally all;
  for (const Fragment &fragment : page.text) {
    if (!is_amid_specks(fragment)) {
      all.add(fragment);
    }
  }
  is_inside_.assign(page.text.size(),
                    all.letters > kLettersOfAPage && all.in_words < kHardlyAnyWords * all.letters);
  std::optional<RectGrid> grid;
  double budget = 8 * bounds_of(ink).area();  // nested frames would otherwise cost the square of their number
  for (const int piece : page.large) {
    const Rect &box = page.pieces[piece].box;
    if (std::min(box.width(), box.height()) < kSmallestPicture * page.size || box.area() > budget) {
      continue;
    }
    budget -= box.area();
    if (is_border(*page.pieces[piece].blob, ink)) {
      continue;
    }
    if (!grid) {
      grid.emplace(page.text, [](const Fragment &fragment) { return fragment.box; });
    }
    Tally inside;
    grid->for_each(box, [&](int i) {
      if (!is_amid_specks(page.text[i])) {
        inside.add(page.text[i]);
      }
    });
    const Blob &blob = *page.pieces[piece].blob;
    const bool is_outline = blob.fill() < kFillOfAnOutline;
    if (inside.in_words < (is_outline ? kSomeWords : kMostlyWords) * inside.letters &&
        (inside.letters > 12 || blob.fill() > kLeastFill)) {
      grid->for_each(box, [&](int i) { is_inside_[i] = true; });
    }
  }
}

// Text has white around it. The less a line looks like text in itself, the more of that is asked.
bool Pictures::is_text(const Links &links, int first, int last) const {
  Tally tally;
  int inside = 0;
  for_each_fragment(links, first, last, [&](int i) {
    tally.add(page_.text[i]);
    inside += is_inside_[i] ? page_.text[i].letters : 0;
  });
  const double height = tally.heights / tally.letters;
  const bool is_long = page_.text[last].box.right - page_.text[first].box.left > kLongLine * height;
  if (2 * inside > tally.letters) {
    // Print whose hairlines are broken is not tidy, but its lines are long.
    return (tally.is_tidy() ? tally.letters >= 8 : is_long && tally.letters >= 16) &&
           ink_around(links, first, last) < kInkAroundLabel;
  }
  if (tally.is_tidy() && (is_long || (tally.letters >= 8 && height < 2 * page_.size))) {
    return true;
  }
  if ((tally.pairs >= 20 && 20 * tally.stroked < tally.letters) ||
      (height > kOtherSize * page_.size &&
       (tally.aligned < std::max(kRoughlyAligned * tally.pairs, height / page_.size / 8) ||
        tally.stroked == 0))) {
    return false;
  }
  return ink_around(links, first, last) < (tally.is_tidy() ? kInkAroundTidyText : kInkAroundText);
}

bool Pictures::is_lone_letter(const Piece &piece) const {
  const Blob &blob = *piece.blob;
  const int height = blob.box.height();
  const Rect around = blob.box.grown(kWhiteAroundLoneLetter * height, kWhiteAroundLoneLetter * height);
  return height < kLongLine * page_.size && blob.box.width() < kWidestLetter * height &&
         5 * blob.box.width() > height && blob.fill() > kLeastFill && blob.runs < 3 * int64_t{height} &&
         bounds_of(ink_).holds(blob.box.grown(kLeastLetterHeight, kLeastLetterHeight)) &&
         count_black(ink_, around) < kInkAroundLoneLetter * static_cast<double>(blob.pixels);
}

// The share of black just above and below the letters, over the share among them.
double Pictures::ink_around(const Links &links, int first, int last) const {
  double around = 0;
  double among = 0;
  for_each_fragment(links, first, last, [&](int i) {
    Rect box = page_.pieces[page_.text[i].first].blob->box;
    for (int piece = page_.text[i].first; piece >= 0; piece = page_.pieces[piece].next) {
      box.include(page_.pieces[piece].blob->box);
    }
    const double black = count_black(ink_, box);
    const auto depth = static_cast<int>(page_.text[i].height / 2);
    among += black / box.height();
    around += (black_but_for_a_rule(ink_, {box.left, box.top - depth, box.right, box.top}) +
               black_but_for_a_rule(ink_, {box.left, box.bottom, box.right, box.bottom + depth})) /
              (2 * depth);
  });
  return around / among;
}

void Pictures::trim(Links &links) const {
  const std::vector<Fragment> &text = page_.text;
  const auto is_detached = [&](int i) {
    const int before = links.before[i];
    return before < 0 ||
           text[i].box.left - text[before].box.right >
               kDetached * std::max(text[i].height, text[before].height) ||
           is_inside_[i] != is_inside_[before];
  };
  for (int first = 0; first < std::ssize(text); ++first) {
    if (!is_detached(first)) {
      continue;
    }
    int last = first;
    while (links.after[last] >= 0 && !is_detached(links.after[last])) {
      last = links.after[last];
    }
    const bool is_at_end = (links.before[first] < 0) != (links.after[last] < 0);
    if (is_at_end && !is_text(links, first, last)) {
      links.cut_before(links.before[first] < 0 ? links.after[last] : first);
    }
  }
}

}  // namespace gpuimg::layout
