// Pages of known text for the demo and the tests, set in the serif font that is built into Leptonica.
#pragma once

#include <allheaders.h>

#include <cstdint>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "gpuimg.h"

namespace samples {

// Black on white at 300 pixels an inch.
struct Page {
  static constexpr int kMargin = 100;
  static constexpr int kLinePitch = 70;

  int width = 0;
  int height = 0;
  std::vector<uint8_t> pixels;

  [[nodiscard]] gpuimg_image image() {
    gpuimg_image view;
    gpuimg_image_init(&view, sizeof view, pixels.data(), GPUIMG_U8, width, height, 1);
    view.x_dpi = 300;
    view.y_dpi = 300;
    return view;
  }
};

// Line n (from 0) starts at x = kMargin, on the baseline y = kMargin + n * kLinePitch. ASCII only.
inline Page typeset(const std::string &text, int width) {
  constexpr int kPoints = 14;
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line);
  }
  Page page{width, 2 * Page::kMargin + Page::kLinePitch * static_cast<int>(lines.size()), {}};
  const std::unique_ptr<L_BMF, void (*)(L_BMF *)> font(bmfCreate(nullptr, kPoints),
                                                       [](L_BMF *owned) { bmfDestroy(&owned); });
  const std::unique_ptr<PIX, void (*)(PIX *)> ink(pixCreate(page.width, page.height, 1),
                                                  [](PIX *owned) { pixDestroy(&owned); });
  int baseline = Page::kMargin;
  for (const std::string &line : lines) {
    pixSetTextline(ink.get(), font.get(), line.c_str(), 1, Page::kMargin, baseline, nullptr, nullptr);
    baseline += Page::kLinePitch;
  }
  for (int y = 0; y < page.height; ++y) {
    for (int x = 0; x < page.width; ++x) {
      l_uint32 is_ink = 0;
      pixGetPixel(ink.get(), x, y, &is_ink);
      page.pixels.push_back(is_ink != 0 ? 0 : 255);
    }
  }
  return page;
}

}  // namespace samples
