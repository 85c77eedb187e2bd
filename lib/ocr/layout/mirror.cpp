#include "ocr/layout/mirror.hpp"

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/boxes.hpp"

namespace gpuimg::layout {

Bitmap Mirror::operator()(const Bitmap &page) const {
  Bitmap mirrored = Bitmap::white(page.width, page.height);
  for_each_run(page,
               [&](int y, int left, int right) { set_black(mirrored, y, width_ - right, width_ - left); });
  return mirrored;
}

Blob Mirror::operator()(Blob blob) const {
  blob.box = (*this)(blob.box);
  return blob;
}

TextLine Mirror::operator()(TextLine line) const {
  line.left = width_ - line.left - line.width;
  std::reverse(line.baseline.begin(), line.baseline.end());
  for (Box &mark : line.marks) {
    mark = box_of((*this)(rect_of(mark)));
  }
  std::stable_sort(line.marks.begin(), line.marks.end(),
                   [](const Box &a, const Box &b) { return a.left < b.left; });
  return line;
}

}  // namespace gpuimg::layout
