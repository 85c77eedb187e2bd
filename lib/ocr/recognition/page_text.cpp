#include "ocr/recognition/page_text.hpp"

#include <tuple>
#include <utility>

#include "core/affine.hpp"
#include "core/text_tree.hpp"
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

void add_words(const TextLine &line, const ReadLine &read, const Affine &map, const Box &page,
               TextElement &element) {
  const std::vector<Word> &words = read.reading.words;
  const bool is_first_piece = element.children.empty();
  Box ink;
  double from = -HUGE_VAL;
  for (size_t i = 0; i < words.size(); ++i) {
    const double to = i + 1 == words.size() ? HUGE_VAL : parting(read, i + 1);
    const Box box = box_between(line, std::exchange(from, to), to, room_of(line, read.strip, words[i]));
    ink = united(ink, box);
    const bool has_space = i == 0 ? !is_first_piece : words[i].follows_space;
    element.text.append(has_space ? " " : "").append(words[i].text);
    element.children.push_back({words[i].text, to_input(box, map, page), words[i].confidence});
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

TextElement compose_page(std::span<const ReadLine> lines, const Affine &sheet_to_page, const Box &page) {
  TextElement text{.box = page};
  // Of a block, a paragraph and a line: whether the next words start one. A wordless line passes that on.
  std::array starts = {true, true, true};
  for (const ReadLine &read : lines) {
    const TextLine &line = read.place;
    starts = {starts[0] || line.starts_block, starts[1] || line.starts_paragraph,
              starts[2] || !line.continues_line};
    if (read.reading.words.empty()) {
      continue;
    }
    TextElement *element = &text;
    for (bool &starts_one : starts) {
      if (std::exchange(starts_one, false) || element->children.empty()) {
        element->children.emplace_back();
      }
      element = &element->children.back();
    }
    add_words(line, read, sheet_to_page * read.to_sheet, page, *element);
  }
  for (TextElement &block : text.children) {
    for (TextElement &paragraph : block.children) {
      join_children(paragraph, "\n");
    }
    join_children(block, "\n\n");
  }
  join_children(text, "\n\n");
  text.text += text.children.empty() ? "" : "\n";
  enclose_children(text);
  average_confidences(text);
  return text;
}

}  // namespace gpuimg
