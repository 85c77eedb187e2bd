// Between the analysis's rectangles and the boxes of lines and words.
#pragma once

#include <cmath>

#include "core/page_layout.hpp"
#include "ocr/layout/rect.hpp"

namespace gpuimg::layout {

inline Rect rect_of(const Box &box) {
  return {static_cast<int>(box.left), static_cast<int>(box.top), static_cast<int>(box.left + box.width),
          static_cast<int>(box.top + box.height)};
}

inline Box box_of(const Rect &rect) {
  return {rect.left, rect.top, rect.width(), rect.height()};
}

// Around the marks of a line, which has some.
inline Rect ink_box(const TextLine &line) {
  Rect box = rect_of(line.marks.front());
  for (const Box &mark : line.marks) {
    box.include(rect_of(mark));
  }
  return box;
}

// Around the rectangle's corners after the map.
inline Rect mapped(const Rect &rect, const Affine &map) {
  const auto corner = [&](int x, int y) {
    const auto to_x = static_cast<int>(std::lround(map.x(x, y)));
    const auto to_y = static_cast<int>(std::lround(map.y(x, y)));
    return Rect{to_x, to_y, to_x, to_y};
  };
  Rect box = corner(rect.left, rect.top);
  box.include(corner(rect.right, rect.top));
  box.include(corner(rect.left, rect.bottom));
  box.include(corner(rect.right, rect.bottom));
  return box;
}

}  // namespace gpuimg::layout
