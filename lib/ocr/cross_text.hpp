// Text that runs across the main direction of a Chinese, Japanese or Korean page: captions, running heads and
// numbers among columns, and columns among rows. It is read by the model for that direction, and the lines
// that had taken some of its ink are read again without it.
#pragma once

#include <vector>

#include "ocr/layout/rect_grid.hpp"
#include "ocr/second_attempt.hpp"

namespace gpuimg {

class CrossText {
 public:
  // `lines` are on the analysis's sheet, and have been read. Both must outlast this.
  CrossText(const PageAnalysis &page, std::vector<ReadLine> &lines, bool is_vertical);

  // What is to be read next: at first across the page's direction, and after choose() along it.
  [[nodiscard]] const layout::Patches &patches() const { return patches_; }

  // In both, `read` has an entry for each patch.
  void choose(std::vector<ReadLine> read);
  void merge(std::vector<ReadLine> read, UnreadInk &unread);

 private:
  // A number that stands in a column.
  struct Number {
    size_t line = 0;
    Box ink;
    Word word;
  };

  [[nodiscard]] double rival_score(const layout::Rect &box) const;
  [[nodiscard]] double rival_confidence(const layout::Rect &box) const;
  template <class Visit>
  void for_each_rival(const layout::Rect &box, const Visit &visit) const;
  bool set_in_column(const layout::Rect &box, Word number);
  void cut_line(size_t index, const layout::RectGrid &taken);

  const Scan &sheet_;
  std::vector<ReadLine> &lines_;
  layout::RectGrid grid_;  // of those
  bool is_vertical_;
  std::vector<layout::Leftover> places_;  // of the patches
  size_t line_count_ = 0;                 // the first places; the others may be numbers
  layout::Patches patches_;
  std::vector<ReadLine> found_;
  std::vector<Number> numbers_;
};

}  // namespace gpuimg
