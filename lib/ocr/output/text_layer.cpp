#include "ocr/output/text_layer.hpp"

#include "io/pdf/blank_font.hpp"
#include "ocr/output/append.hpp"
#include "ocr/output/baseline.hpp"
#include "ocr/output/characters.hpp"

namespace gpuimg {
namespace {

constexpr char32_t kLastTwoByteCode = 0xFFFF;
constexpr int kPlaces = 3;  // of lengths: with a /UserUnit, one unit may be many points

bool has_right_to_left(const std::u32string &text) {
  return std::any_of(text.begin(), text.end(), runs_right_to_left);
}

// A PDF holds glyphs as they stand from left to right, and its readers work out the reading order.
void put_in_visual_order(std::u32string &word) {
  if (!has_right_to_left(word)) {
    return;
  }
  const std::u32string read = word;
  const std::vector<size_t> order = bidirectional_order(read, true);
  std::transform(order.begin(), order.end(), word.begin(), [&](size_t index) { return read[index]; });
}

void add_code(std::string &hex, char32_t code) {
  for (int shift = 12; shift >= 0; shift -= 4) {
    hex += "0123456789ABCDEF"[(code >> shift) & 0xF];
  }
}

// The font ends at U+FFFF, so a character beyond that is given as the /ActualText of a stand-in glyph.
std::string show(const std::u32string &characters) {
  std::string operators = "<";
  for (const char32_t character : characters) {
    if (character <= kLastTwoByteCode) {
      add_code(operators, character);
      continue;
    }
    operators += ">Tj/Span<</ActualText<FEFF";
    add_code(operators, 0xD800 + ((character - 0x10000) >> 10));
    add_code(operators, 0xDC00 + (character & 0x3FF));
    operators += ">>>BDC<FFFD>Tj EMC<";
  }
  return operators + ">Tj\n";
}

// The length of the chord through the middle of a box, along a baseline.
double length_along(const Baseline &baseline, const Box &box) {
  const auto width = static_cast<double>(std::max<int64_t>(box.width, 1));
  const auto height = static_cast<double>(std::max<int64_t>(box.height, 1));
  return 1 / std::max(std::abs(baseline.dx) / width, std::abs(baseline.dy) / height);
}

struct Word {
  std::u32string characters;
  double start = 0;  // along the baseline, in pixels
  double end = 0;
  bool has_space = true;  // after it; Chinese has none
};

// A line's words from the start of its baseline to the end. If they run the other way, as in a column of
// Japanese, the baseline is reversed.
std::vector<Word> words_along(Baseline &baseline, const TextElement &line) {
  const bool is_right_to_left =
      line.direction == TextDirection::right_to_left || has_right_to_left(printable_characters(line.text));
  if (!is_right_to_left && baseline.quarter_turns() % 2 == 1 &&
      baseline.place_of(line.children.back().box) < baseline.place_of(line.children.front().box)) {
    baseline.dx = -baseline.dx;
    baseline.dy = -baseline.dy;
  }
  std::vector<Word> words;
  size_t read = 0;
  for (const TextElement &word : line.children) {
    const double middle = baseline.place_of(word.box);
    const double length = length_along(baseline, word.box);
    read = std::min(line.text.find(word.text, read), line.text.size()) + word.text.size();
    const bool is_joined = !is_right_to_left && read < line.text.size() && line.text[read] != ' ';
    words.push_back({printable_characters(word.text), middle - length / 2, middle + length / 2, !is_joined});
    put_in_visual_order(words.back().characters);
  }
  if (is_right_to_left) {
    std::stable_sort(words.begin(), words.end(),
                     [](const Word &a, const Word &b) { return a.start + a.end < b.start + b.end; });
  }
  // Readers would take a gap for a space.
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    if (!words[i].has_space && words[i + 1].start > words[i].start) {
      words[i].end = words[i + 1].start;
    }
  }
  words.back().has_space = false;
  return words;
}

// How a line's words are set on the paper.
struct Setting {
  double dx = 1;  // the way that their letters run
  double dy = 0;
  double along = 1;  // the paper's units in a pixel, along the line and across it
  double across = 1;
  double side = 1;  // -1 if the page is mirrored
};

// Poppler breaks a word whose letters do not stand level, so each word of a slightly skewed line is set
// level.
Setting setting_of(const Baseline &baseline, const Affine &to_paper) {
  constexpr double kSteepestStepped = 0.18;  // the sine of about 10 degrees
  const double dx = to_paper.xx * baseline.dx + to_paper.xy * baseline.dy;
  const double dy = to_paper.yx * baseline.dx + to_paper.yy * baseline.dy;
  const double along = std::hypot(dx, dy);
  const double area = to_paper.xy * to_paper.yx - to_paper.xx * to_paper.yy;  // pixels count downwards
  Setting setting{dx / along, dy / along, along, std::abs(area) / along, std::copysign(1.0, area)};
  if (std::min(std::abs(setting.dx), std::abs(setting.dy)) < kSteepestStepped) {
    setting.dx = std::round(setting.dx);
    setting.dy = std::round(setting.dy);
  }
  return setting;
}

// Poppler takes words for one line only if their baselines lie within half the type's size. Gives the share
// of a skewed line's rise to take away for that, unless words would move by a sixth of their size.
double share_to_level(double rise, double size) {
  constexpr double kMostRise = 0.45;
  constexpr double kFarthestMove = 0.15;
  const double excess = std::abs(rise) - kMostRise * size;
  return excess > 0 && excess <= 2 * kFarthestMove * size ? excess / std::abs(rise) : 0;
}

void add_line(std::string &layer, const TextElement &line, const Affine &to_paper, const char *font) {
  Baseline baseline = Baseline::of(line);
  const std::vector<Word> words = words_along(baseline, line);
  const Setting setting = setting_of(baseline, to_paper);
  const double height = line.shape.x_height + line.shape.ascent + line.shape.descent;
  const double pixels = height > 0 ? height : static_cast<double>(std::min(line.box.width, line.box.height));
  const double size = std::max(std::round(pixels * setting.across * 1000), 1.0) / 1000;
  std::string turn;
  append(turn, Decimal{setting.dx, 4}, ' ', Decimal{setting.dy, 4}, ' ',
         Decimal{-setting.side * setting.dy, 4}, ' ', Decimal{setting.side * setting.dx, 4}, ' ');
  append(layer, font, ' ', Decimal{size, kPlaces}, " Tf\n");
  const double first = (words.front().start + words.front().end) / 2;
  const double last = (words.back().start + words.back().end) / 2;
  // On the paper, across the way that the letters run, for each pixel along the baseline.
  const double slope = (to_paper.yx * baseline.dx + to_paper.yy * baseline.dy) * setting.dx -
                       (to_paper.xx * baseline.dx + to_paper.xy * baseline.dy) * setting.dy;
  const double levelling = slope * share_to_level(slope * (last - first), size);
  for (const Word &word : words) {
    const double length = (word.end - word.start) * setting.along;
    const double natural =
        kGlyphAdvance * size * static_cast<double>(std::max<size_t>(word.characters.size(), 1));
    const double middle = (word.start + word.end) / 2;
    const double x = baseline.x + middle * baseline.dx;
    const double y = baseline.y + middle * baseline.dy;
    const double drop = levelling * (middle - (first + last) / 2);
    append(layer, turn, Decimal{to_paper.x(x, y) - setting.dx * length / 2 + setting.dy * drop, kPlaces}, ' ',
           Decimal{to_paper.y(x, y) - setting.dy * length / 2 - setting.dx * drop, kPlaces}, " Tm ",
           Decimal{100 * length / natural, 1}, " Tz",
           show(word.has_space ? word.characters + U' ' : word.characters));
  }
}

}  // namespace

std::string transform_operator(const Affine &map) {
  constexpr int kFactorPlaces = 6;
  std::string text;
  for (const double number : {map.xx, map.yx, map.xy, map.yy, map.x0, map.y0}) {
    append(text, Decimal{number, kFactorPlaces}, ' ');
  }
  return text + "cm\n";
}

std::string text_layer(const TextElement &page, const Affine &to_paper, const char *font) {
  std::string layer = "q BT 3 Tr\n";
  for (const TextElement &block : page.children) {
    for (const TextElement &paragraph : block.children) {
      for (const TextElement &line : paragraph.children) {
        add_line(layer, line, to_paper, font);
      }
    }
  }
  return layer + "ET Q\n";
}

}  // namespace gpuimg
