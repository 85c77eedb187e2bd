#pragma once

#include <vector>

#include "ocr/layout/sheet.hpp"

namespace gpuimg::layout {

// What is nearly white in the dark parts of a page. White letters on a photo or a glossy bar, often with a
// shadow, have no ground of one colour and are no holes in the ink.
class BrightInk {
 public:
  // It is sought near the ink that lies outside the boxes that have been `read`.
  BrightInk(const Sheet &sheet, const std::vector<Rect> &read);

  [[nodiscard]] std::vector<Blob> blobs() const;
  // Dark on light, in the sheet's frame.
  [[nodiscard]] Image redrawn() const;

 private:
  template <class Visit>
  void for_each_run_of_greys(int row_step, const Visit &visit) const;

  const Sheet &sheet_;
  Bitmap cells_;  // that are searched; empty if none are
  int white_ = 0;
};

}  // namespace gpuimg::layout
