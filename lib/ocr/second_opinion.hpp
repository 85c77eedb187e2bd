#pragma once

#include <cstddef>
#include <vector>

#include "ocr/recognition/page_text.hpp"

namespace gpuimg {

// A network's mistakes change with the size of the letters and their height in the strip, while what it reads
// rightly stays. So doubtful words are cut out again more closely, with their neighbours, and the cheaper
// reading is taken. Latin and Chinese gain more from the second attempt's closer look, and get none.
class SecondOpinion {
 public:
  // `language` is the page's. Words in other languages stay as they are.
  SecondOpinion(const std::vector<ReadLine> &lines, const Language &language);

  // To be read in that language, from the same sheet.
  [[nodiscard]] std::vector<ReadLine> parts() const;
  // `read` has the parts, and `lines` is as it was given.
  void merge(std::vector<ReadLine> read, std::vector<ReadLine> &lines) const;

 private:
  struct Part {
    size_t line = 0;
    double confidence = 0;  // of its worst word
    TextLine place;
  };

  void add_parts(size_t index, const ReadLine &line);

  const Language &language_;
  std::vector<Part> parts_;
};

}  // namespace gpuimg
