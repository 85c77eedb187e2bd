// Tells text from the bits of pictures, stains and page edges that happen to stand in a row.
#pragma once

#include "ocr/layout/links.hpp"

namespace gpuimg::layout {

class Pictures {
 public:
  Pictures(const Fragments &page, const Bitmap &ink);

  // Whether the fragments from `first` to `last` of a line can be text.
  [[nodiscard]] bool is_text(const Links &links, int first, int last) const;

  // Whether a large piece, which no line runs into, may be a letter or a digit.
  [[nodiscard]] bool is_lone_letter(const Piece &piece) const;

  // Cuts off what is no text at either end of each line, beyond a space.
  void trim(Links &links) const;

 private:
  [[nodiscard]] double ink_around(const Links &links, int first, int last) const;

  const Fragments &page_;
  const Bitmap &ink_;
  std::vector<bool> is_inside_;  // for each fragment, whether a picture's box holds it
};

}  // namespace gpuimg::layout
