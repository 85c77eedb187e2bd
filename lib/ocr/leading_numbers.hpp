// The networks of right-to-left scripts lose most digits of a number at the right end of a line, and are sure
// of the rest: 1948 reads as 8. Such lines are read again with a dash drawn before the number.
#pragma once

#include "ocr/layout/patches.hpp"
#include "ocr/recognition/page_text.hpp"

namespace gpuimg {

class LeadingNumbers {
 public:
  // `lines` have been read, and are on `sheet`.
  LeadingNumbers(const Scan &sheet, const std::vector<ReadLine> &lines);

  [[nodiscard]] const layout::Patches &patches() const { return patches_; }

  // `read` has an entry for each patch.
  void merge(std::vector<ReadLine> read, std::vector<ReadLine> &lines) const;

 private:
  std::vector<layout::Leftover> doubtful_;
  layout::Patches patches_;
};

}  // namespace gpuimg
