#include "ocr/document.hpp"

#include "core/printable.hpp"

namespace gpuimg {

void Document::add_page(const PageOrigin &origin, const TextElement &page) {
  if (!pages_.empty()) {
    text_ += '\f';
  }
  text_ += page.text;
  add_element(pages_.emplace_back(origin, page).second, GPUIMG_LEVEL_PAGE, -1);
  escape_controls(pages_.back().first.error);
}

void Document::add_element(const TextElement &element, int level, int64_t parent) {
  const int64_t index = std::ssize(entries(level));
  levels_.at(level).push_back(
      {.element = &element,
       .origin = &pages_.back().first,
       .parent = parent,
       .first_child = level == GPUIMG_LEVEL_WORD ? 0 : std::ssize(entries(level + 1))});
  for (const TextElement &child : element.children) {
    add_element(child, level + 1, index);
  }
}

}  // namespace gpuimg
