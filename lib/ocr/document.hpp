#pragma once

#include <array>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "gpuimg.h"

namespace gpuimg {

// What looks like text on a page, but gave none.
struct Unread {
  std::vector<Box> boxes;  // a line each
  int64_t marks = 0;       // the pieces of ink in them
  int64_t all_marks = 0;   // with those of the page's text
};

struct Artwork;
struct Cell;
struct PageStructure;
struct Region;

struct PageOrigin {
  int64_t number = 0;  // the place in the call's input, from 0
  std::string path;    // empty for a page from memory
  std::string error;   // empty unless the page failed
  double x_dpi = 0;    // 0 when unknown
  double y_dpi = 0;
  Unread unread;
  std::shared_ptr<const Artwork> artwork;          // its rules and pictures; null if they were not looked for
  std::shared_ptr<const PageStructure> structure;  // null if nothing that takes the page needs it
};

// Pages of text, with each level numbered through the whole document.
class Document {
 public:
  static constexpr int kLevels = GPUIMG_LEVEL_WORD + 1;

  struct Entry {
    const TextElement *element = nullptr;
    const PageOrigin *origin = nullptr;
    int64_t parent = -1;
    int64_t first_child = 0;
    int64_t region = -1;  // that holds most of its words
    int64_t cell = -1;
    TextDirection direction = TextDirection::left_to_right;
  };

  struct RegionEntry {
    const Region *region = nullptr;
    int64_t page = 0;  // its entry
    int64_t first_cell = 0;
  };

  struct CellEntry {
    const Cell *cell = nullptr;
    int64_t region = 0;
  };

  explicit Document(std::string language);
  Document(const Document &) = delete;
  Document &operator=(const Document &) = delete;

  // The page comes with its structure.
  void add_page(const PageOrigin &origin, const TextElement &page);

  [[nodiscard]] const std::string &language() const { return language_; }
  [[nodiscard]] const std::string &text() const { return text_; }
  [[nodiscard]] const std::vector<Entry> &entries(int level) const { return levels_.at(level); }
  [[nodiscard]] const std::vector<RegionEntry> &regions() const { return regions_; }
  [[nodiscard]] const std::vector<CellEntry> &cells() const { return cells_; }
  // Of a word.
  [[nodiscard]] const std::string &language_of(const TextElement &word) const {
    return word.language.empty() ? first_language_ : word.language;
  }

 private:
  void add_element(const TextElement &element, int level, int64_t parent);

  std::string language_;
  std::string first_language_;
  std::string text_;
  std::list<std::pair<PageOrigin, TextElement>> pages_;  // which the entries point into
  std::array<std::vector<Entry>, kLevels> levels_;
  std::vector<RegionEntry> regions_;
  std::vector<CellEntry> cells_;
  // Of the last page.
  int64_t first_word_ = 0;
  int64_t first_region_ = 0;
};

}  // namespace gpuimg
