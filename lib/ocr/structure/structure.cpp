#include "ocr/structure/structure.hpp"

#include <array>
#include <map>

namespace gpuimg {

std::vector<PageWord> words_of(const TextElement &page) {
  std::vector<PageWord> words;
  words.reserve(word_count(page, GPUIMG_LEVEL_PAGE));
  for (const TextElement &block : page.children) {
    for (const TextElement &paragraph : block.children) {
      for (const TextElement &line : paragraph.children) {
        for (const TextElement &word : line.children) {
          words.push_back({&word, &line});
        }
      }
    }
  }
  return words;
}

size_t word_count(const TextElement &element, int level) {
  if (level >= GPUIMG_LEVEL_LINE) {
    return level == GPUIMG_LEVEL_LINE ? element.children.size() : 1;
  }
  size_t count = 0;
  for (const TextElement &child : element.children) {
    count += word_count(child, level + 1);
  }
  return count;
}

std::vector<std::string_view> Table::texts() const {
  std::vector<std::string_view> grid(static_cast<size_t>(rows) * columns);
  for (const Cell &cell : cells) {
    grid[static_cast<size_t>(cell.row) * columns + cell.column] = cell.text;
  }
  return grid;
}

int PageStructure::main_region(size_t first, size_t count) const {
  if (count == 1) {
    return places[first].region;
  }
  std::map<int, size_t> counts;
  std::pair<int, size_t> most{-1, 0};
  for (size_t i = first; i < first + count; ++i) {
    if (const size_t held = ++counts[places[i].region]; held > most.second) {
      most = {places[i].region, held};
    }
  }
  return most.first;
}

const char *role_name(int32_t role) {
  constexpr std::array kNames = {"none",    "paragraph", "heading", "list_item", "table",
                                 "caption", "header",    "footer",  "picture"};
  return kNames.at(role);
}

}  // namespace gpuimg
