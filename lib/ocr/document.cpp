#include "ocr/document.hpp"

#include <algorithm>

#include "core/printable.hpp"
#include "ocr/output/languages.hpp"
#include "ocr/structure/structure.hpp"

namespace gpuimg {
namespace {

// The words of an element by their lines' directions.
void count_directions(const TextElement &element, int level, std::array<size_t, 3> &counts) {
  if (level == GPUIMG_LEVEL_LINE) {
    counts.at(static_cast<size_t>(element.direction)) += element.children.size();
    return;
  }
  for (const TextElement &child : element.children) {
    count_directions(child, level + 1, counts);
  }
}

}  // namespace

Document::Document(std::string language)
    : language_(std::move(language)), first_language_(first_language(language_)) {}

void Document::add_page(const PageOrigin &origin, const TextElement &page) {
  if (!pages_.empty()) {
    text_ += '\f';
  }
  text_ += page.text;
  auto &[kept, text] = pages_.emplace_back(origin, page);
  kept.artwork.reset();
  escape_controls(kept.error);
  first_word_ = std::ssize(entries(GPUIMG_LEVEL_WORD));
  first_region_ = std::ssize(regions_);
  for (const Region &region : kept.structure->regions) {
    regions_.push_back({&region, std::ssize(entries(GPUIMG_LEVEL_PAGE)), std::ssize(cells_)});
    for (const Cell &cell : region.table.cells) {
      cells_.push_back({&cell, std::ssize(regions_) - 1});
    }
  }
  add_element(text, GPUIMG_LEVEL_PAGE, -1);
}

void Document::add_element(const TextElement &element, int level, int64_t parent) {
  const PageOrigin &origin = pages_.back().first;
  const auto word = static_cast<size_t>(std::ssize(entries(GPUIMG_LEVEL_WORD)) - first_word_);
  Entry entry{.element = &element, .origin = &origin, .parent = parent};
  if (level != GPUIMG_LEVEL_PAGE) {
    entry.region = first_region_ + origin.structure->main_region(word, word_count(element, level));
  }
  if (level == GPUIMG_LEVEL_WORD) {
    const int cell = origin.structure->places[word].cell;
    entry.cell = cell < 0 ? -1 : regions_[entry.region].first_cell + cell;
    entry.direction = entries(GPUIMG_LEVEL_LINE)[parent].direction;
  } else {
    std::array<size_t, 3> counts{};
    count_directions(element, level, counts);
    entry.direction =
        static_cast<TextDirection>(std::max_element(counts.begin(), counts.end()) - counts.begin());
    entry.first_child = std::ssize(entries(level + 1));
  }
  const int64_t index = std::ssize(entries(level));
  levels_.at(level).push_back(entry);
  for (const TextElement &child : element.children) {
    add_element(child, level + 1, index);
  }
}

}  // namespace gpuimg
