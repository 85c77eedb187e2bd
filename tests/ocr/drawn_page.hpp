// Pages of known text, with what scanners and cameras do to them.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "samples/typeset_page.hpp"

namespace testing {

struct Area {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
};

class DrawnPage : public samples::Page {
 public:
  DrawnPage(int page_width, int page_height) {
    width = page_width;
    height = page_height;
    pixels.assign(static_cast<size_t>(width) * height, 255);
  }

  uint8_t &at(int x, int y) { return pixels[static_cast<size_t>(y) * width + x]; }

  // Sets each pixel of the area to change(x, y, grey).
  template <class Change>
  void paint(const Area &area, const Change &change) {
    for (int y = std::max(area.top, 0); y < std::min(area.top + area.height, height); ++y) {
      for (int x = std::max(area.left, 0); x < std::min(area.left + area.width, width); ++x) {
        at(x, y) = static_cast<uint8_t>(std::clamp<double>(change(x, y, at(x, y)), 0, 255));
      }
    }
  }

  void fill(const Area &area, int grey) {
    paint(area, [grey](int, int, int) { return grey; });
  }

  [[nodiscard]] Area all() const { return {0, 0, width, height}; }

  // Lines of text, the first on the baseline y. Capitals are about 40 pixels high, times `scale`.
  void write(int x, int y, const std::string &text, int grey = 0, int scale = 1) {
    const Page set = samples::typeset(text, (width - x) / scale + kMargin);
    const Area area{x - scale * kMargin, y - scale * kMargin, scale * set.width, scale * set.height};
    paint(area, [&](int to_x, int to_y, int old) {
      const size_t row = (to_y - area.top) / scale;
      return set.pixels[row * set.width + (to_x - area.left) / scale] == 0 ? grey : old;
    });
  }

  // A page of the given size, whose pixel (x, y) is this one's at source(x, y).
  template <class Source>
  DrawnPage mapped(int new_width, int new_height, const Source &source) {
    DrawnPage page(new_width, new_height);
    page.paint(page.all(), [&](int x, int y, int white) {
      const auto [from_x, from_y] = source(x + 0.5, y + 0.5);
      const bool is_inside = from_x >= 0 && from_x < width && from_y >= 0 && from_y < height;
      return is_inside ? at(static_cast<int>(from_x), static_cast<int>(from_y)) : white;
    });
    return page;
  }

  // Anticlockwise, on a page that holds all of it.
  DrawnPage turned(double degrees) {
    const double sine = std::sin(degrees * std::numbers::pi / 180);
    const double cosine = std::cos(degrees * std::numbers::pi / 180);
    const double new_width = std::round(width * std::abs(cosine) + height * std::abs(sine));
    const double new_height = std::round(width * std::abs(sine) + height * std::abs(cosine));
    return mapped(static_cast<int>(new_width), static_cast<int>(new_height), [&](double x, double y) {
      x -= new_width / 2;
      y -= new_height / 2;
      return std::pair(cosine * x - sine * y + width / 2.0, sine * x + cosine * y + height / 2.0);
    });
  }
};

}  // namespace testing
