#pragma once

#include <optional>

#include "ocr/layout/sheet.hpp"

namespace gpuimg::layout {

// What is nearly white in the dark parts of a page, redrawn dark on light in the sheet's frame.
struct BrightInk {
  Image redrawn;
  std::vector<Blob> blobs;
};

// White letters on a photo or a glossy bar, often with a shadow, have no ground of one colour and are no
// holes in the ink. They are sought near the ink that lies outside the boxes that have been `read`.
std::optional<BrightInk> find_bright_ink(const Sheet &sheet, const std::vector<Rect> &read);

}  // namespace gpuimg::layout
