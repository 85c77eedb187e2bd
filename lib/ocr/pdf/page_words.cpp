#include "ocr/pdf/page_words.hpp"

#include <cmath>
#include <tuple>

#include "core/text_tree.hpp"
#include "core/utf8.hpp"

namespace gpuimg {
namespace {

int64_t right_of(const Box &box) {
  return box.left + box.width;
}

int64_t bottom_of(const Box &box) {
  return box.top + box.height;
}

Box around(const Box &a, const Box &b) {
  const int64_t left = std::min(a.left, b.left);
  const int64_t top = std::min(a.top, b.top);
  return {left, top, std::max(right_of(a), right_of(b)) - left, std::max(bottom_of(a), bottom_of(b)) - top};
}

template <class Page, class Visit>
void for_each_line(Page &page, const Visit &visit) {
  for (auto &block : page.children) {
    for (auto &paragraph : block.children) {
      for (auto &line : paragraph.children) {
        visit(line);
      }
    }
  }
}

void drop_empty_elements(TextElement &page) {
  const auto is_empty = [](const TextElement &element) { return element.children.empty(); };
  for (TextElement &block : page.children) {
    for (TextElement &paragraph : block.children) {
      std::erase_if(paragraph.children, is_empty);
    }
    std::erase_if(block.children, is_empty);
  }
  std::erase_if(page.children, is_empty);
}

struct SpacedWord {
  TextElement word;
  std::string space;  // before it; Chinese has none between its words
};

std::vector<SpacedWord> take_words(TextElement &line) {
  std::vector<SpacedWord> words;
  size_t read = 0;
  for (TextElement &word : line.children) {
    const size_t place = std::min(line.text.find(word.text, read), line.text.size());
    std::string space = words.empty() ? " " : line.text.substr(read, place - read);
    read = std::min(place + word.text.size(), line.text.size());
    words.push_back({std::move(word), std::move(space)});
  }
  line.children.clear();
  line.text.clear();
  return words;
}

void set_words(TextElement &line, std::vector<SpacedWord> words) {
  for (SpacedWord &each : words) {
    line.text.append(line.text.empty() ? "" : each.space).append(each.word.text);
    line.children.push_back(std::move(each.word));
  }
}

bool runs_level(const TextElement &line) {
  return line.shape.end_x - line.shape.start_x > 4 * std::abs(line.shape.end_y - line.shape.start_y);
}

bool continues(const TextElement &line, const TextElement &other) {
  constexpr int64_t kWidestGap = 3;  // in heights of the line
  const Box &a = line.box;
  const Box &b = other.box;
  const int64_t shared_height = std::min(bottom_of(a), bottom_of(b)) - std::max(a.top, b.top);
  const int64_t gap = std::max(a.left, b.left) - std::min(right_of(a), right_of(b));
  return runs_level(line) && runs_level(other) && 2 * shared_height > std::max(a.height, b.height) &&
         gap < kWidestGap * a.height;
}

void insert_words(TextElement &line, TextElement &other) {
  std::vector<SpacedWord> words = take_words(line);
  std::vector<SpacedWord> more = take_words(other);
  const auto place = std::find_if(words.begin(), words.end(), [&](const SpacedWord &each) {
    return each.word.box.left + each.word.box.width / 2 > other.box.left;
  });
  words.insert(place, std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
  set_words(line, std::move(words));
}

// After the last block above it in its column. A block that is below all others comes last.
size_t place_for(const Box &box, const std::vector<TextElement> &blocks, size_t earliest) {
  const int64_t middle = box.top + box.height / 2;
  const auto is_above = [&](const TextElement &block) { return block.box.top < middle; };
  if (std::all_of(blocks.begin(), blocks.end(),
                  [&](const TextElement &block) { return bottom_of(block.box) < middle; })) {
    return blocks.size();
  }
  for (size_t i = blocks.size(); i > earliest; --i) {
    const Box &other = blocks[i - 1].box;
    if (is_above(blocks[i - 1]) && other.left < right_of(box) && box.left < right_of(other)) {
      return i;
    }
  }
  return std::find_if_not(blocks.begin() + static_cast<ptrdiff_t>(earliest), blocks.end(), is_above) -
         blocks.begin();
}

// `last` is the line that `text` ends with.
void append_line(std::string &text, const TextElement *last, const char *separator, const TextElement &line,
                 bool joins_hyphens) {
  if (last != nullptr && joins_hyphens && last->text.ends_with('-')) {
    text.pop_back();
  } else if (last != nullptr) {
    text += separator;
  }
  text += line.text;
}

void fit_boxes(TextElement &element, const Box &page) {
  for (TextElement &child : element.children) {
    fit_boxes(child, page);
    element.box = &child == element.children.data() ? child.box : around(element.box, child.box);
  }
  Box &box = element.box;
  const int64_t left = std::clamp<int64_t>(box.left, 0, page.width - 1);
  const int64_t top = std::clamp<int64_t>(box.top, 0, page.height - 1);
  box = {left, top, std::clamp(right_of(box), left + 1, page.width) - left,
         std::clamp(bottom_of(box), top + 1, page.height) - top};
}

}  // namespace

int64_t count_letters_and_digits(std::string_view text) {
  const std::u32string characters = decode_utf8(text);
  return std::count_if(characters.begin(), characters.end(), [](char32_t character) {
    const char kind = utf8proc_category_string(static_cast<utf8proc_int32_t>(character))[0];
    return kind == 'L' || kind == 'N';
  });
}

Box overlap(const Box &a, const Box &b) {
  const int64_t left = std::max(a.left, b.left);
  const int64_t top = std::max(a.top, b.top);
  const int64_t width = std::min(right_of(a), right_of(b)) - left;
  const int64_t height = std::min(bottom_of(a), bottom_of(b)) - top;
  return width > 0 && height > 0 ? Box{left, top, width, height} : Box();
}

Box pixel_box(const PdfRectangle &area) {
  constexpr double kFarthest = 1e9;
  const auto rounded = [&](double value) { return std::abs(value) < kFarthest ? std::llround(value) : 0; };
  const int64_t left = rounded(area.left);
  const int64_t top = rounded(area.bottom);
  return {left, top, std::max<int64_t>(rounded(area.right) - left, 1),
          std::max<int64_t>(rounded(area.top) - top, 1)};
}

Box mapped(const Affine &map, const Box &box) {
  return pixel_box(
      mapped(map, PdfRectangle{static_cast<double>(box.left), static_cast<double>(box.top),
                               static_cast<double>(right_of(box)), static_cast<double>(bottom_of(box))}));
}

void for_each_word(const TextElement &page, const std::function<void(const TextElement &)> &visit) {
  for_each_line(page, [&](const TextElement &line) {
    std::for_each(line.children.begin(), line.children.end(), std::cref(visit));
  });
}

int64_t count_words(const TextElement &page) {
  int64_t count = 0;
  for_each_line(page, [&](const TextElement &line) { count += std::ssize(line.children); });
  return count;
}

void keep_words(TextElement &page, const std::function<bool(const TextElement &)> &keep) {
  for_each_line(page, [&](TextElement &line) {
    std::vector<SpacedWord> words = take_words(line);
    std::erase_if(words, [&](const SpacedWord &each) { return !keep(each.word); });
    set_words(line, std::move(words));
  });
  drop_empty_elements(page);
}

void keep_lines(TextElement &page, const std::function<bool(const TextElement &)> &keep) {
  for_each_line(page,
                [&](TextElement &line) { line.children.resize(keep(line) ? line.children.size() : 0); });
  drop_empty_elements(page);
}

void map_text(TextElement &page, const Affine &map) {
  const double scale = std::hypot(map.xy, map.yy);
  const auto point = [&](double x, double y) { return std::pair(map.x(x, y), map.y(x, y)); };
  for (TextElement &child : page.children) {
    LineShape &shape = child.shape;
    if (shape.start_x != shape.end_x || shape.start_y != shape.end_y) {
      std::tie(shape.start_x, shape.start_y) = point(shape.start_x, shape.start_y);
      std::tie(shape.end_x, shape.end_y) = point(shape.end_x, shape.end_y);
    }
    shape.x_height *= scale;
    shape.ascent *= scale;
    shape.descent *= scale;
    child.box = mapped(map, child.box);
    map_text(child, map);
  }
}

void fill_in_lines(TextElement &page, TextElement &other) {
  for_each_line(other, [&](TextElement &more) {
    for_each_line(page, [&](TextElement &line) {
      if (!more.children.empty() && continues(line, more)) {
        insert_words(line, more);
      }
    });
  });
  drop_empty_elements(other);
}

void insert_blocks(TextElement &page, TextElement other) {
  size_t earliest = 0;
  for (TextElement &block : other.children) {
    const size_t place = place_for(block.box, page.children, earliest);
    page.children.insert(page.children.begin() + static_cast<ptrdiff_t>(place), std::move(block));
    earliest = place + 1;
  }
}

void compose_blocks(TextElement &page, bool is_own) {
  for (TextElement &block : page.children) {
    const TextElement *last = nullptr;
    block.text.clear();
    for (TextElement &paragraph : block.children) {
      paragraph.text.clear();
      for (const TextElement &line : paragraph.children) {
        const bool is_first = &line == paragraph.children.data();
        append_line(paragraph.text, is_first ? nullptr : last, "\n", line, is_own);
        append_line(block.text, last, is_first && !is_own ? "\n\n" : "\n", line, is_own);
        last = &line;
      }
    }
  }
}

void finish_page(TextElement &page, const Box &box) {
  page.text.clear();
  page.confidence = 0;
  join_children(page, "\n\n");
  page.text += page.children.empty() ? "" : "\n";
  fit_boxes(page, box);
  page.box = box;
  average_confidences(page);
}

}  // namespace gpuimg
