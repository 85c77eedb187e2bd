#include "ocr/output/preview.hpp"

#include <algorithm>
#include <cmath>

#include "ocr/layout/scan.hpp"
#include "ocr/structure/structure.hpp"

namespace gpuimg {
namespace {

using Colour = std::array<uint8_t, 3>;
constexpr Colour kGreen{0, 170, 60};
constexpr Colour kBlue{0, 90, 255};
constexpr Colour kRed{255, 0, 0};
constexpr Colour kOrange{255, 140, 0};
constexpr Colour kPaper{255, 255, 255};
// By role. A paragraph gets no tint.
constexpr std::array<Colour, 9> kRoleColours{{{},
                                              {},
                                              {200, 0, 200},
                                              {150, 200, 0},
                                              {0, 170, 190},
                                              {170, 100, 30},
                                              {110, 110, 110},
                                              {110, 110, 110},
                                              {240, 210, 0}}};

constexpr int kTintPercent = 35;
constexpr int kRoleTintPercent = 18;
constexpr double kDoubtfulConfidence = 60;
constexpr int64_t kPixelsPerPenWidth = 700;

// Three dots by five, an octal digit a row.
constexpr std::array<int, 10> kDigits{075557, 026227, 071747, 071717, 055711,
                                      074717, 074757, 071111, 075757, 075717};

class Canvas {
 public:
  explicit Canvas(const View &view)
      : view_(view), pen_(1 + std::min(view.width, view.height) / kPixelsPerPenWidth) {}

  void paint(const Box &box, const Colour &colour, int percent = 100) const {
    for (int64_t y = std::max<int64_t>(box.top, 0); y < std::min(box.top + box.height, view_.height); ++y) {
      for (int64_t x = std::max<int64_t>(box.left, 0); x < std::min(box.left + box.width, view_.width); ++x) {
        auto *pixel = view_.at<uint8_t>(x, y);
        for (const uint8_t level : colour) {
          *pixel = static_cast<uint8_t>((*pixel * (100 - percent) + level * percent) / 100);
          ++pixel;
        }
      }
    }
  }

  void stroke(double from_x, double from_y, double to_x, double to_y, const Colour &colour) const {
    const int64_t steps = 1 + std::llround(std::max(std::abs(to_x - from_x), std::abs(to_y - from_y)));
    for (int64_t step = 0; step <= steps; ++step) {
      const double share = static_cast<double>(step) / static_cast<double>(steps);
      paint({std::llround(std::lerp(from_x, to_x, share)), std::llround(std::lerp(from_y, to_y, share)), pen_,
             pen_},
            colour);
    }
  }

  void frame(const Box &box, const Colour &colour) const {
    paint({box.left - pen_, box.top - pen_, box.width + 2 * pen_, pen_}, colour);
    paint({box.left - pen_, box.top + box.height, box.width + 2 * pen_, pen_}, colour);
    paint({box.left - pen_, box.top, pen_, box.height}, colour);
    paint({box.left + box.width, box.top, pen_, box.height}, colour);
  }

  // To the left of the box's top corner, as far as the page has room.
  void label(const Box &box, size_t number) const {
    const std::string digits = std::to_string(number);
    const int64_t dot = 2 * pen_;
    const int64_t width = (4 * std::ssize(digits) + 1) * dot;
    int64_t left = std::max<int64_t>(box.left - width, 0);
    paint({left, box.top, width, 7 * dot}, kBlue);
    for (const char digit : digits) {
      for (int i = 0; i < 15; ++i) {
        if (((kDigits[digit - '0'] >> (14 - i)) & 1) != 0) {
          paint({left + (1 + i % 3) * dot, box.top + (1 + i / 3) * dot, dot, dot}, kPaper);
        }
      }
      left += 4 * dot;
    }
  }

 private:
  View view_;
  int64_t pen_;
};

Image in_colour(const Scan &page) {
  View shape = layout::shape_of(page);
  shape.channels = 3;
  Image image(shape);
  std::visit(
      [&](const auto &pixels) {
        for (int64_t y = 0; y < shape.height; ++y) {
          for (int64_t x = 0; x < shape.width; ++x) {
            std::fill_n(image.view().at<uint8_t>(x, y), 3, layout::grey_at(pixels, x, y));
          }
        }
      },
      page);
  return image;
}

void draw_line(const Canvas &canvas, const TextElement &line) {
  canvas.stroke(line.shape.start_x, line.shape.start_y, line.shape.end_x, line.shape.end_y, kGreen);
  for (const TextElement &word : line.children) {
    if (word.confidence < kDoubtfulConfidence) {
      canvas.paint(word.box, kRed, kTintPercent);
    }
  }
}

void draw_region(const Canvas &canvas, const Region &region) {
  const Colour &colour = kRoleColours.at(region.role);
  if (region.role != GPUIMG_ROLE_PARAGRAPH && region.role != GPUIMG_ROLE_TABLE) {
    canvas.paint(region.box, colour, kRoleTintPercent);
  }
  for (const Cell &cell : region.table.cells) {
    canvas.paint(cell.box, colour, cell.row < region.table.header_rows ? kTintPercent : kRoleTintPercent / 2);
    canvas.frame(cell.box, colour);
  }
}

}  // namespace

Image draw_preview(const Scan &page, const TextElement &text, const PageOrigin &origin) {
  Image image = in_colour(page);
  const Canvas canvas(image.view());
  for (const Region &region : origin.structure->regions) {
    draw_region(canvas, region);
  }
  for (const Box &box : origin.unread.boxes) {
    canvas.paint(box, kOrange, kTintPercent);
    canvas.frame(box, kOrange);
  }
  const LineShape *last = nullptr;
  size_t number = 0;
  size_t words = 0;
  for (const TextElement &block : text.children) {
    const PageStructure &structure = *origin.structure;
    bool is_in_table = true;
    for (const size_t end = words + word_count(block, GPUIMG_LEVEL_BLOCK); words < end; ++words) {
      is_in_table =
          is_in_table && structure.regions[structure.places[words].region].role == GPUIMG_ROLE_TABLE;
    }
    ++number;
    // A table may have a block for each cell, and their frames would hide it.
    if (const LineShape &first = block.children.front().children.front().shape; !is_in_table) {
      if (last != nullptr) {
        canvas.stroke(last->end_x, last->end_y, first.start_x, first.start_y, kBlue);
      }
      canvas.frame(block.box, kBlue);
      canvas.label(block.box, number);
    }
    for (const TextElement &paragraph : block.children) {
      for (const TextElement &line : paragraph.children) {
        draw_line(canvas, line);
        last = &line.shape;
      }
    }
  }
  return image;
}

}  // namespace gpuimg
