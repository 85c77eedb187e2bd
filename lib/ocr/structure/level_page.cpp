#include "ocr/structure/level_page.hpp"

#include <array>
#include <numbers>

#include "core/affine.hpp"
#include "core/quantile.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/rect_grid.hpp"
#include "ocr/structure/structure.hpp"
#include "ocr/structure/wording.hpp"

namespace gpuimg::structure {
namespace {

// In ems, as in common fonts.
constexpr double kCapitalHeight = 0.71;
constexpr double kXHeight = 0.5;
constexpr double kDescent = 0.21;
constexpr double kFontBox = 1.08;  // what a PDF's own word has for a box

constexpr double kOwnWord = 100;  // as a confidence

template <class Visit>
void for_each_line(const TextElement &page, const Visit &visit) {
  int paragraphs = 0;
  for (size_t block = 0; block < page.children.size(); ++block) {
    for (const TextElement &paragraph : page.children[block].children) {
      for (const TextElement &line : paragraph.children) {
        visit(line, static_cast<int>(block), paragraphs);
      }
      ++paragraphs;
    }
  }
}

// A PDF does not tell which way such a line runs, so its shape is a guess.
bool is_lone_own_word(const TextElement &line) {
  return line.children.size() == 1 && line.children[0].confidence == kOwnWord;
}

double angle_of(const LineShape &shape) {
  return std::atan2(shape.end_y - shape.start_y, shape.end_x - shape.start_x);
}

// The quarter turn that has the most text, and then the median slope within it.
Affine turn_of(const TextElement &page) {
  constexpr double kQuarter = std::numbers::pi / 2;
  std::array<std::vector<std::pair<double, double>>, 4> angles;
  std::array<size_t, 4> letters{};
  for_each_line(page, [&](const TextElement &line, int, int) {
    const LineShape &shape = line.shape;
    const double angle = angle_of(shape);
    const auto quarters = static_cast<int>(std::lround(angle / kQuarter));
    angles.at((quarters + 4) % 4)
        .emplace_back(angle - quarters * kQuarter,
                      std::hypot(shape.end_x - shape.start_x, shape.end_y - shape.start_y));
    letters.at((quarters + 4) % 4) += is_lone_own_word(line) ? 0 : line.text.size();
  });
  const auto quarters = std::max_element(letters.begin(), letters.end()) - letters.begin();
  const double angle =
      static_cast<double>(quarters) * kQuarter + weighted_median(std::move(angles.at(quarters)));
  return {.xx = std::cos(angle), .xy = -std::sin(angle), .yx = std::sin(angle), .yy = std::cos(angle)};
}

// The level rectangle that has `box` around it in the input.
Area level_area(const Box &box, const Affine &to_level) {
  constexpr double kLeastDeterminant = 0.4;  // near 45 degrees, any shape has a square box
  const auto width = static_cast<double>(box.width);
  const auto height = static_cast<double>(box.height);
  const double x = static_cast<double>(box.left) + width / 2;
  const double y = static_cast<double>(box.top) + height / 2;
  const double cosine = std::abs(to_level.xx);
  const double sine = std::abs(to_level.xy);
  const double determinant = cosine * cosine - sine * sine;
  const bool is_known = std::abs(determinant) > kLeastDeterminant;
  const double along = is_known ? (width * cosine - height * sine) / determinant : std::max(width, height);
  const double across = is_known ? (height * cosine - width * sine) / determinant : 1;
  const auto around = [](double middle, double size) {
    return Span{middle, middle}.grown(std::max(size, 1.0) / 2);
  };
  return {around(to_level.x(x, y), along), around(to_level.y(x, y), across)};
}

// The x-height of a line in capitals or digits is a guess, so the height of its words is asked first.
double size_of(const TextElement &line, std::span<const Word> words) {
  const LineShape &shape = line.shape;
  if (words[0].source->confidence == kOwnWord) {
    // The font of a bullet or a symbol may have a much higher box.
    const auto rank = [](const Word &word) {
      return std::pair(word.has_small_letter || word.is_number || count_letters(word.text()) > 0,
                       word.ink.y.length());
    };
    const auto highest = std::max_element(words.begin(), words.end(),
                                          [&](const Word &a, const Word &b) { return rank(a) < rank(b); });
    return highest->ink.y.length() / kFontBox;
  }
  std::vector<double> sizes;
  for (const Word &word : words) {
    if (const Reach reach = reach_of(word.text()); reach.is_known && reach.rises) {
      sizes.push_back(word.ink.y.length() / (kCapitalHeight + (reach.descends ? kDescent : 0)));
    }
  }
  constexpr double kLower = 0.4;  // a speck can make a box larger, but nothing makes it smaller
  return sizes.empty() ? shape.x_height / kXHeight : quantile(sizes, kLower);
}

// A line may run through cells whose words stand at other heights than its baseline.
double middle_of(const Word &word, double baseline) {
  constexpr double kAstray = 0.3;  // ems
  const double on_line = baseline - kCapitalHeight / 2 * word.em;
  const Reach reach = word.source->confidence == kOwnWord ? Reach() : reach_of(word.text());
  if (!reach.is_known) {
    return std::abs(word.ink.y.middle() - on_line) < 2 * kAstray * word.em ? on_line : word.ink.y.middle();
  }
  const double own = word.ink.y.to - ((reach.descends ? kDescent : 0) + kCapitalHeight / 2) * word.em;
  return std::abs(own - on_line) < kAstray * word.em ? on_line : own;
}

void add_line(const TextElement &source, Line line, const Affine &to_level, LevelPage &page) {
  const LineShape &shape = source.shape;
  const Span x{to_level.x(shape.start_x, shape.start_y), to_level.x(shape.end_x, shape.end_y)};
  const Span y{to_level.y(shape.start_x, shape.start_y), to_level.y(shape.end_x, shape.end_y)};
  constexpr size_t kLongWord = 4;  // bytes, so that it is longer than it is high
  const Area whole = level_area(source.box, to_level);
  const bool is_lone = is_lone_own_word(source);
  const bool is_turned = is_lone ? source.text.size() > kLongWord && whole.y.length() > whole.x.length()
                                 : std::abs(y.length()) > std::abs(x.length());
  const size_t first = page.words.size();
  line.words.reserve(source.children.size());
  size_t read = 0;
  for (const TextElement &word : source.children) {
    const size_t place = source.text.find_first_not_of(' ', read);
    line.words.push_back(static_cast<int>(page.words.size()));
    page.words.push_back({.source = &word,
                          .ink = level_area(word.box, to_level),
                          .line = static_cast<int>(page.lines.size()),
                          .follows_space = read == 0 || place != read,
                          .is_turned = is_turned,
                          .is_number = is_number(word.text),
                          .has_small_letter = has_small_letter(word.text)});
    read = place == std::string::npos ? read : place + word.text.size();
  }
  const std::span words = std::span(page.words).subspan(first);
  line.is_own = words[0].source->confidence == kOwnWord;
  if (line.is_own && !is_turned) {
    line.block = line.paragraph = -1;
  }
  line.em = std::max(
      is_turned ? std::min(shape.x_height / kXHeight, whole.x.length()) : size_of(source, words), 1.0);
  for (Word &word : words) {
    const double share = x.length() != 0 ? (word.ink.x.middle() - x.from) / x.length() : 0;
    word.em = line.em;
    word.y = is_turned || is_lone ? word.ink.y.middle() : middle_of(word, y.from + share * y.length());
    line.x.include(word.ink.x);
    line.y += word.y / static_cast<double>(words.size());
  }
  page.lines.push_back(std::move(line));
}

// The width of each letter, in ems, if all have the same; else 0.
double typewriter_pitch(const std::vector<Word> &words) {
  constexpr size_t kShortest = 4;
  constexpr size_t kLeastWords = 5;
  constexpr double kBearings = 0.1;  // of a word's first and last letter
  constexpr double kSame = 1.05;
  std::vector<double> pitches;
  for (const Word &word : words) {
    if (word.text().size() >= kShortest && word.has_small_letter && reach_of(word.text()).is_known) {
      pitches.push_back((word.ink.x.length() / word.em + kBearings) /
                        static_cast<double>(word.text().size()));
    }
  }
  return pitches.size() >= kLeastWords && quantile(pitches, 0.8) < kSame * quantile(pitches, 0.2)
             ? median(pitches) + kBearings
             : 0;
}

double usual_space(const std::vector<Word> &words) {
  constexpr double kPrinted = 0.28;
  constexpr size_t kLeastSpaces = 4;
  std::vector<double> spaces;
  constexpr size_t kSample = 200;
  for (size_t i = 1; i < words.size(); i += 1 + words.size() / kSample) {
    const Word &last = words[i - 1];
    const Word &word = words[i];
    const double gap = -word.ink.x.overlap(last.ink.x) / word.em;
    if (word.line == last.line && gap < 1 && word.follows_space && !(word.is_number && last.is_number)) {
      spaces.push_back(gap);
    }
  }
  return std::max(spaces.size() < kLeastSpaces ? typewriter_pitch(words) : median(spaces), kPrinted);
}

void mark_bold(const std::vector<Box> &bold, std::vector<Word> &words) {
  const layout::RectGrid grid(bold, layout::rect_of);
  for (Word &word : words) {
    const layout::Rect box = layout::rect_of(word.source->box);
    const auto x = static_cast<int>(box.centre_x());
    const auto y = static_cast<int>(box.centre_y());
    word.is_bold = word.is_bold || grid.meets({x, y, x + 1, y + 1});
  }
}

// Makes one rule of the pieces of a dashed, double or broken one.
std::vector<Rule> joined(std::vector<Rule> pieces, double em) {
  constexpr double kBeside = 0.3;  // ems
  constexpr double kBreak = 0.25;
  constexpr double kShortest = 0.8;
  const auto by_place = [](const Rule &a, const Rule &b) { return a.at < b.at; };
  std::sort(pieces.begin(), pieces.end(), by_place);
  std::vector<Rule> rules;
  for (auto first = pieces.begin(), end = first; first != pieces.end(); first = end) {
    for (++end; end != pieces.end() && end->at - end[-1].at <= kBeside * em &&
                end->at - first->at <= 2 * kBeside * em;) {
      ++end;
    }
    std::sort(first, end, [](const Rule &a, const Rule &b) { return a.along.from < b.along.from; });
    for (auto piece = first; piece != end; ++piece) {
      if (piece == first || piece->along.from > rules.back().along.to + kBreak * em) {
        rules.push_back(*piece);
        continue;
      }
      Rule &rule = rules.back();
      rule.at = piece->along.length() > rule.along.length() ? piece->at : rule.at;
      rule.along.include(piece->along);
    }
  }
  std::erase_if(rules, [&](const Rule &rule) { return rule.along.length() < kShortest * em; });
  std::sort(rules.begin(), rules.end(), by_place);
  return rules;
}

// A short rule that does not run from one rule to another is a fraction's bar, a tick, or part of a letter.
void drop_loose(std::vector<Rule> &rules, double shortest, const std::vector<Rule> &across, double em) {
  constexpr double kTouch = 0.6;  // ems
  constexpr double kLong = 4;
  const auto meets = [&](double end, double at) {
    const auto near = rules_at(across, Span{end, end}.grown(kTouch * em));
    return std::any_of(near.begin(), near.end(), [&](const Rule &rule) {
      return rule.along.length() > kLong * em && rule.along.grown(kTouch * em).holds(at);
    });
  };
  std::erase_if(rules, [&](const Rule &rule) {
    return rule.along.length() < shortest * em &&
           !(meets(rule.along.from, rule.at) && meets(rule.along.to, rule.at));
  });
}

void add_rules(const std::vector<Stroke> &strokes, const Affine &to_level, LevelPage &page) {
  constexpr double kSteepest = 0.1;
  constexpr double kShortestLevel = 4;  // ems
  constexpr double kShortestUpright = 3.2;
  for (const Stroke &stroke : strokes) {
    const auto span = [](double a, double b) { return Span{std::min(a, b), std::max(a, b)}; };
    const Span x = span(to_level.x(stroke.from_x, stroke.from_y), to_level.x(stroke.to_x, stroke.to_y));
    const Span y = span(to_level.y(stroke.from_x, stroke.from_y), to_level.y(stroke.to_x, stroke.to_y));
    if (y.length() < kSteepest * x.length()) {
      page.level_rules.push_back({y.middle(), x});
    } else if (x.length() < kSteepest * y.length()) {
      page.upright_rules.push_back({x.middle(), y});
    }
  }
  page.level_rules = joined(std::move(page.level_rules), page.em);
  page.upright_rules = joined(std::move(page.upright_rules), page.em);
  drop_loose(page.level_rules, kShortestLevel, page.upright_rules, page.em);
  drop_loose(page.upright_rules, kShortestUpright, page.level_rules, page.em);
}

// As the sign in "n = 12" is.
bool is_amid_words(const LevelPage &page, const Word &word) {
  constexpr double kWidestSpace = 0.6;  // ems
  const auto is_beside = [&](const Word &other) {
    return other.line == word.line && -other.ink.x.overlap(word.ink.x) < kWidestSpace * word.em;
  };
  return word.text() != "|" && &word != &page.words.front() && &word != &page.words.back() &&
         is_beside((&word)[-1]) && is_beside((&word)[1]);
}

Area around_corners(const Area &area, const Affine &map) {
  Area whole;
  for (const double x : {area.x.from, area.x.to}) {
    for (const double y : {area.y.from, area.y.to}) {
      whole.include({{map.x(x, y), map.x(x, y)}, {map.y(x, y), map.y(x, y)}});
    }
  }
  return whole;
}

}  // namespace

Box LevelPage::box_of(const Area &area) const {
  const Area whole = around_corners(area, to_input);
  const auto within = [](const Span &span, int64_t size) {
    const auto side = static_cast<double>(size);
    const int64_t first = std::llround(std::clamp(span.from, 0.0, side - 1));
    return std::pair(first, std::max<int64_t>(std::llround(std::clamp(span.to, 0.0, side)) - first, 1));
  };
  const auto [left, width] = within(whole.x, input.width);
  const auto [top, height] = within(whole.y, input.height);
  return {left, top, width, height};
}

LevelPage level_page(const TextElement &text, const Artwork &artwork) {
  constexpr double kLinesOfBlankPage = 70;
  LevelPage page{.to_input = turn_of(text), .input = text.box};
  const Affine to_level = inverse(page.to_input);
  page.input.width = std::max<int64_t>(page.input.width, 1);
  page.input.height = std::max<int64_t>(page.input.height, 1);
  page.paper = around_corners(
      {{0, static_cast<double>(page.input.width)}, {0, static_cast<double>(page.input.height)}}, to_level);
  page.words.reserve(word_count(text, GPUIMG_LEVEL_PAGE));
  std::vector<std::pair<double, double>> sizes;
  for_each_line(text, [&](const TextElement &line, int block, int paragraph) {
    add_line(line, {.block = block, .paragraph = paragraph, .direction = line.direction}, to_level, page);
    sizes.emplace_back(page.lines.back().em, line.text.size());
  });
  page.em = sizes.empty() ? page.paper.y.length() / kLinesOfBlankPage : weighted_median(std::move(sizes));
  page.space = usual_space(page.words);
  mark_bold(artwork.bold_text, page.words);
  add_rules(artwork.rules, to_level, page);
  for (Word &word : page.words) {
    constexpr double kBeyondBar = 0.45;  // of three ems, of which a printed bar has a third
    constexpr double kDoubtful = 80;
    // The dashes of a rule.
    const bool is_flat = word.ink.y.length() < page.em / 4 &&
                         (word.ink.x.length() > 1.5 * page.em || count_letters(word.text()) > 0) &&
                         word.source->confidence < kDoubtful;
    const bool is_filler =
        word.source->confidence < kDoubtful && is_debris(word.text()) && !is_amid_words(page, word);
    word.is_stray = is_filler || is_flat ||
                    (word.text().size() == 1 && word.text()[0] == '|' &&
                     ruled_share(page.upright_rules, word.ink.x.grown(word.em / 4),
                                 Span{word.y, word.y}.grown(1.5 * word.em)) > kBeyondBar);
  }
  for (const Box &run : artwork.unread) {
    page.unread.push_back(level_area(run, to_level));
  }
  for (const Box &picture : artwork.pictures) {
    page.pictures.push_back(level_area(picture, to_level));
  }
  return page;
}

Line part_of(const LevelPage &page, const Line &line, std::span<const int> words) {
  Line part = line;
  part.words.assign(words.begin(), words.end());
  part.x = {};
  for (const int index : words) {
    part.x.include(page.words[index].ink.x);
  }
  return part;
}

std::span<const Rule> rules_at(std::span<const Rule> rules, const Span &places) {
  const auto first = std::partition_point(rules.begin(), rules.end(),
                                          [&](const Rule &rule) { return rule.at < places.from; });
  return {first,
          std::partition_point(first, rules.end(), [&](const Rule &rule) { return rule.at <= places.to; })};
}

double ruled_share(std::span<const Rule> rules, const Span &places, const Span &along) {
  std::vector<Span> parts;
  for (const Rule &rule : rules_at(rules, places)) {
    if (rule.along.overlap(along) > 0) {
      parts.push_back(rule.along);
    }
  }
  std::sort(parts.begin(), parts.end(), [](const Span &a, const Span &b) { return a.from < b.from; });
  double covered = 0;
  Span rest = along;
  for (const Span &part : parts) {
    covered += std::max(part.overlap(rest), 0.0);
    rest.from = std::max(rest.from, part.to);
  }
  return covered > 0 ? covered / along.length() : 0;
}

}  // namespace gpuimg::structure
