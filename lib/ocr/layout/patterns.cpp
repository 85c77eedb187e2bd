#include "ocr/layout/patterns.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/boxes.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kSide = 8;  // samples of a mark's box
constexpr size_t kLeastMarks = 8;
constexpr size_t kMostMarks = 64;
constexpr int kAlike = 12;  // the most samples that differ
constexpr double kMostAlike = 0.5;

uint64_t sampled(const Rect &box, const Bitmap &ink) {
  uint64_t bits = 0;
  for (int i = 0; i < kSide * kSide; ++i) {
    const int x = box.left + (2 * (i % kSide) + 1) * box.width() / (2 * kSide);
    const int y = box.top + (2 * (i / kSide) + 1) * box.height() / (2 * kSide);
    bits = bits << 1 | (bounds_of(ink).holds(x, y) && ink.is_black(x, y) ? 1 : 0);
  }
  return bits;
}

}  // namespace

bool is_repeated_shape(const TextLine &line, const Affine &to_sheet, const Bitmap &ink) {
  std::vector<uint64_t> shapes;
  for (const Box &mark : line.marks) {
    if (shapes.size() < kMostMarks && 2 * static_cast<double>(mark.height) >= line.x_height) {
      shapes.push_back(sampled(mapped(rect_of(mark), to_sheet), ink));
    }
  }
  return shapes.size() >= kLeastMarks && std::any_of(shapes.begin(), shapes.end(), [&](uint64_t shape) {
           const auto alike = std::count_if(shapes.begin(), shapes.end(), [&](uint64_t other) {
             return std::popcount(shape ^ other) <= kAlike;
           });
           return static_cast<double>(alike) > kMostAlike * static_cast<double>(shapes.size());
         });
}

}  // namespace gpuimg::layout
