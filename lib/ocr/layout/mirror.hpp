// Columns, their margins and their order are found from left to right. A page that is read from the right is
// therefore analysed in a mirror.
#pragma once

#include "core/page_layout.hpp"
#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

class Mirror {
 public:
  explicit Mirror(const Bitmap &page) : width_(static_cast<int>(page.width)) {}

  [[nodiscard]] Rect operator()(const Rect &box) const {
    return {width_ - box.right, box.top, width_ - box.left, box.bottom};
  }
  [[nodiscard]] Bitmap operator()(const Bitmap &page) const;
  [[nodiscard]] Blob operator()(Blob blob) const;
  [[nodiscard]] TextLine operator()(TextLine line) const;

  template <class Item>
  [[nodiscard]] std::vector<Item> all(std::vector<Item> items) const {
    for (Item &item : items) {
      item = (*this)(std::move(item));
    }
    return items;
  }

 private:
  int width_;
};

}  // namespace gpuimg::layout
