#include "ocr/recognition/page_text.hpp"

#include <tuple>
#include <utility>

#include "core/affine.hpp"
#include "core/quantile.hpp"
#include "core/text_tree.hpp"
#include "core/utf8.hpp"
#include "ocr/output/characters.hpp"
#include "ocr/recognition/logical_order.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

int64_t right_of(const Box &box) {
  return box.left + box.width;
}

// A box without width is no box.
Box united(const Box &a, const Box &b) {
  if (a.width == 0) {
    return b;
  }
  const int64_t left = std::min(a.left, b.left);
  const int64_t top = std::min(a.top, b.top);
  return {left, top, std::max(right_of(a), right_of(b)) - left,
          std::max(a.top + a.height, b.top + b.height) - top};
}

// The ink whose middle is between two partings; without any, the room that the word's letters would take.
Box box_between(const TextLine &line, double from, double to, const Box &fallback) {
  Box box;
  for (const Box &mark : line.marks) {
    const double middle = static_cast<double>(2 * mark.left + mark.width) / 2;
    if (middle >= from && middle < to) {
      box = united(box, mark);
    }
  }
  return box.width > 0 ? box : fallback;
}

Box room_of(const TextLine &line, const Strip &strip, const Word &word) {
  const double left = x_of_step(strip, word.first_step()) - line.x_height / 2;
  const double right = x_of_step(strip, word.last_step() + 1) + line.x_height / 2;
  const float height = line.x_height + line.ascent;
  return {std::llround(left), std::llround(line.baseline_at((left + right) / 2) - height),
          std::llround(right - left) + 1, std::llround(height) + 1};
}

Box to_input(const Box &box, const Affine &map, const Box &page) {
  std::array<double, 4> xs{};
  std::array<double, 4> ys{};
  for (int64_t corner = 0; corner < 4; ++corner) {
    const auto x = static_cast<double>(box.left + (corner % 2 == 0 ? 0 : box.width));
    const auto y = static_cast<double>(box.top + (corner < 2 ? 0 : box.height));
    xs.at(corner) = map.x(x, y);
    ys.at(corner) = map.y(x, y);
  }
  const auto span = [](const std::array<double, 4> &values, int64_t size) {
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    const int64_t first = std::clamp<int64_t>(std::llround(*least), 0, size - 1);
    return std::pair(first, std::clamp<int64_t>(std::llround(*most), first + 1, size) - first);
  };
  const auto [left, width] = span(xs, page.width);
  const auto [top, height] = span(ys, page.height);
  return {left, top, width, height};
}

// A line while its words still stand from left to right.
struct SeenLine {
  TextElement element;  // without text
  std::vector<SeenWord> words;
  int64_t right = 0;  // of the last word, on the sheet
};

// The usual width of a space between words, in x-heights.
double usual_space(std::span<const ReadLine> lines) {
  constexpr double kNarrowest = 0.45;
  constexpr double kWidest = 1.6;  // a typewriter's
  constexpr double kUsual = 0.4;   // a quantile
  std::vector<double> gaps;
  for (const ReadLine &read : lines) {
    const std::vector<Box> boxes = word_boxes(read);
    for (size_t i = 1; i < boxes.size(); ++i) {
      if (read.reading.words[i].follows_space) {
        gaps.push_back(static_cast<double>(boxes[i].left - right_of(boxes[i - 1])) /
                       std::max(read.place.x_height, 1.0F));
      }
    }
  }
  return std::clamp(quantile(gaps, kUsual), kNarrowest, kWidest);
}

// `space` is the width of one in pixels, or 0 if any gap is one space.
int64_t spaces_in(int64_t gap, double space) {
  constexpr double kJustified = 2.5;  // a single space may be stretched as far
  constexpr double kMost = 255;
  const double count = space > 0 ? static_cast<double>(gap) / space : 1;
  return count < kJustified ? 1 : std::llround(std::min(count, kMost));
}

void add_words(const ReadLine &read, const Affine &map, const Box &page, double space, SeenLine &seen) {
  const TextLine &line = read.place;
  const std::vector<Word> &words = read.reading.words;
  const std::vector<Box> boxes = word_boxes(read);
  TextElement &element = seen.element;
  const bool is_first_piece = element.children.empty();
  Box ink;
  for (size_t i = 0; i < words.size(); ++i) {
    const Writing &writing = words[i].language->writing();
    ink = united(ink, boxes[i]);
    const bool has_space = i == 0 ? !is_first_piece : words[i].follows_space;
    const int64_t gap = boxes[i].left - std::exchange(seen.right, right_of(boxes[i]));
    seen.words.push_back(
        {words[i].text, has_space ? spaces_in(gap, space * line.x_height) : 0, !writing.is_right_to_left});
    element.children.push_back({.box = to_input(boxes[i], map, page),
                                .confidence = words[i].confidence,
                                .language = words[i].language->name()});
    element.direction = writing.is_vertical ? TextDirection::top_to_bottom : element.direction;
  }
  const auto baseline_point = [&](int64_t column) {
    const auto x = static_cast<double>(column);
    return std::pair(map.x(x, line.baseline_at(x)), map.y(x, line.baseline_at(x)));
  };
  LineShape &shape = element.shape;
  if (is_first_piece) {
    const double scale = std::hypot(map.xy, map.yy);
    shape = {
        .x_height = scale * line.x_height, .ascent = scale * line.ascent, .descent = scale * line.descent};
    std::tie(shape.start_x, shape.start_y) = baseline_point(ink.left);
  }
  std::tie(shape.end_x, shape.end_y) = baseline_point(right_of(ink));
}

// A paragraph follows its page unless its letters plainly say otherwise.
bool reads_from_the_right(std::span<const SeenLine> paragraph, bool page_does) {
  int64_t letters = 0;
  int64_t from_the_right = 0;
  for (const SeenLine &line : paragraph) {
    for (const SeenWord &word : line.words) {
      for (const char32_t code : decode_utf8(word.text)) {
        const bool is_from_the_right = runs_right_to_left(code);
        from_the_right += is_from_the_right ? 1 : 0;
        letters += is_from_the_right || runs_left_to_right(code) ? 1 : 0;
      }
    }
  }
  return page_does ? 5 * from_the_right >= letters : 2 * from_the_right > letters;
}

TextElement finish_line(SeenLine seen, bool may_mix, bool is_right_to_left) {
  TextElement line = std::move(seen.element);
  std::vector<OrderedWord> words;
  if (may_mix) {
    words = in_logical_order(seen.words, is_right_to_left);
  } else {
    for (SeenWord &word : seen.words) {
      words.push_back({std::move(word.text), word.spaces_before, words.size()});
    }
  }
  const std::vector<TextElement> sources = std::exchange(line.children, {});
  line.children.reserve(words.size());
  for (OrderedWord &word : words) {
    line.text.append(static_cast<size_t>(word.spaces_before), ' ').append(word.text);
    line.children.emplace_back(sources[word.source]).text = std::move(word.text);
  }
  line.direction = is_right_to_left ? TextDirection::right_to_left : line.direction;
  return line;
}

TextElement finish_paragraph(std::vector<SeenLine> lines, bool page_reads_from_the_right) {
  const bool may_mix =
      page_reads_from_the_right || std::any_of(lines.begin(), lines.end(), [](const SeenLine &line) {
        return std::any_of(line.words.begin(), line.words.end(),
                           [](const SeenWord &word) { return !word.has_brackets_by_shape; });
      });
  const bool is_right_to_left = may_mix && reads_from_the_right(lines, page_reads_from_the_right);
  TextElement paragraph;
  for (SeenLine &line : lines) {
    paragraph.children.push_back(finish_line(std::move(line), may_mix, is_right_to_left));
  }
  join_children(paragraph, "\n");
  return paragraph;
}

void enclose_children(TextElement &element) {
  for (TextElement &child : element.children) {
    enclose_children(child);
    element.box = united(element.box, child.box);
  }
}

}  // namespace

// The network shows each character somewhere on it, so two words part at the widest gap in the ink between
// those places.
double parting(const ReadLine &read, size_t word) {
  const TextLine &line = read.place;
  const double from = x_of_step(read.strip, read.reading.words[word - 1].last_step() - 1);
  const double to = x_of_step(read.strip, read.reading.words[word].first_step() + 1);
  double best = (from + to) / 2;
  double widest = 0;
  int64_t reached = line.left;
  for (const Box &mark : line.marks) {
    const double begin = std::max(static_cast<double>(reached), from);
    const double end = std::min(static_cast<double>(mark.left), to);
    if (end - begin > widest) {
      widest = end - begin;
      best = (begin + end) / 2;
    }
    if (static_cast<double>(mark.left) >= to) {
      break;
    }
    reached = std::max(reached, right_of(mark));
  }
  return best;
}

std::vector<Box> word_boxes(const ReadLine &read) {
  const std::vector<Word> &words = read.reading.words;
  std::vector<Box> boxes;
  boxes.reserve(words.size());
  double from = -HUGE_VAL;
  for (size_t i = 0; i < words.size(); ++i) {
    const double to = i + 1 == words.size() ? HUGE_VAL : parting(read, i + 1);
    boxes.push_back(
        box_between(read.place, std::exchange(from, to), to, room_of(read.place, read.strip, words[i])));
  }
  return boxes;
}

TextElement compose_page(std::span<const ReadLine> lines, const Affine &sheet_to_page, const Box &page,
                         const TextStyle &style) {
  const double space = style.keeps_wide_spaces ? usual_space(lines) : 0;
  TextElement text{.box = page};
  std::vector<SeenLine> paragraph;
  const auto end_paragraph = [&] {
    if (!paragraph.empty()) {
      text.children.back().children.push_back(
          finish_paragraph(std::exchange(paragraph, {}), style.is_right_to_left));
    }
  };
  // Of a block, a paragraph and a line: whether the next words start one. A wordless line passes that on.
  std::array starts = {true, true, true};
  for (const ReadLine &read : lines) {
    const TextLine &line = read.place;
    starts = {starts[0] || line.starts_block, starts[1] || line.starts_paragraph,
              starts[2] || !line.continues_line};
    if (read.reading.words.empty()) {
      continue;
    }
    if (starts[0] || starts[1]) {
      end_paragraph();
    }
    if (starts[0]) {
      text.children.emplace_back();
    }
    if (starts[2] || paragraph.empty()) {
      paragraph.emplace_back();
    }
    starts = {};
    add_words(read, sheet_to_page * read.to_sheet, page, space, paragraph.back());
  }
  end_paragraph();
  for (TextElement &block : text.children) {
    join_children(block, "\n\n");
  }
  join_children(text, "\n\n");
  text.text += text.children.empty() ? "" : "\n";
  enclose_children(text);
  average_confidences(text);
  return text;
}

}  // namespace gpuimg
