// The ink that a page's first reading left over is read in other ways. Where readings of the same ink
// compete, the surest wins.
#pragma once

#include "ocr/layout/patches.hpp"
#include "ocr/recognition/page_text.hpp"

namespace gpuimg {

// What looks like text, but gave none, or only guesses.
struct UnreadInk {
  std::vector<layout::Rect> boxes;  // on the sheet
  int64_t marks = 0;
  int64_t all_marks = 0;  // with those that were read
};

class SecondAttempt {
 public:
  // `lines` have been read, and their noise has been dropped. `original` is the page as it was given, in RGB
  // if it has colours.
  SecondAttempt(const Scan &original, const PageAnalysis &page, const std::vector<ReadLine> &lines,
                const Writing &writing);

  // What is to be read; a clean page has no lines here.
  [[nodiscard]] const layout::Patches &patches() const { return patches_; }

  // Puts what was read well among the page's lines. `read` has an entry for each patch.
  UnreadInk merge(std::vector<ReadLine> read, std::vector<ReadLine> &lines) const;

 private:
  const layout::Sheet &sheet_;
  std::vector<layout::Leftover> leftovers_;
  layout::Patches patches_;
};

}  // namespace gpuimg
