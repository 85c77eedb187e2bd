#include "ocr/document.hpp"

namespace gpuimg {

void Document::add_page(const PageOrigin &origin, const TextElement &page) {
  if (!origins_.empty()) {
    text_ += '\f';
  }
  text_ += page.text;
  origins_.push_back(origin);
  add_element(page, GPUIMG_LEVEL_PAGE, -1);
}

void Document::add_element(const TextElement &element, int level, int64_t parent) {
  const int64_t index = std::ssize(entries(level));
  levels_.at(level).push_back({.text = element.text,
                               .box = element.box,
                               .confidence = element.confidence,
                               .page = std::ssize(origins_) - 1,
                               .parent = parent,
                               .first_child = level == GPUIMG_LEVEL_WORD ? 0 : std::ssize(entries(level + 1)),
                               .child_count = std::ssize(element.children)});
  for (const TextElement &child : element.children) {
    add_element(child, level + 1, index);
  }
}

}  // namespace gpuimg
