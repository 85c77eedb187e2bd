#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "gpuimg.h"

namespace gpuimg {

struct PageOrigin {
  int64_t number = 0;  // the place in the call's input, from 0
  std::string path;    // empty for a page from memory
  std::string error;   // empty unless the page failed
  double x_dpi = 0;    // 0 when unknown
  double y_dpi = 0;
};

// Pages of text, with each level numbered through the whole document.
class Document {
 public:
  static constexpr int kLevels = GPUIMG_LEVEL_WORD + 1;

  struct Entry {
    std::string text;
    Box box;
    double confidence = 0;
    int64_t page = 0;  // in this document
    int64_t parent = -1;
    int64_t first_child = 0;
    int64_t child_count = 0;
  };

  void add_page(const PageOrigin &origin, const TextElement &page);

  [[nodiscard]] const std::string &text() const { return text_; }
  [[nodiscard]] const std::vector<Entry> &entries(int level) const { return levels_.at(level); }
  [[nodiscard]] const PageOrigin &origin(const Entry &entry) const { return origins_.at(entry.page); }

 private:
  void add_element(const TextElement &element, int level, int64_t parent);

  std::string text_;
  std::vector<PageOrigin> origins_;
  std::array<std::vector<Entry>, kLevels> levels_;
};

}  // namespace gpuimg
