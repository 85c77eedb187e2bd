// Pages of known text in colour, as screens and printers make them.
#pragma once

#include <array>

#include "ocr/drawn_page.hpp"

namespace testing {

using Rgb = std::array<int, 3>;

constexpr Rgb kBlack{0, 0, 0};
constexpr Rgb kWhite{255, 255, 255};

// Each pixel is the mean of a square of `factor` pixels, so that letters have soft edges.
inline DrawnPage reduced(DrawnPage page, int factor) {
  DrawnPage small(page.width / factor, page.height / factor);
  small.paint(small.all(), [&](int x, int y, int) {
    int sum = 0;
    for (int i = 0; i < factor * factor; ++i) {
      sum += page.at(x * factor + i % factor, y * factor + i / factor);
    }
    return sum / (factor * factor);
  });
  return small;
}

// Black on white, with a margin. Capitals are about 40 pixels high, over `reduction`.
inline DrawnPage lettering(const std::string &text, int width, int reduction = 1) {
  const auto lines = static_cast<int>(std::count(text.begin(), text.end(), '\n'));
  DrawnPage page(width, 24 + lines * DrawnPage::kLinePitch);
  page.write(24, 64, text);
  return reduced(page, reduction);
}

// RGBA; its alpha is part of the image only if the page began transparent.
class ColourPage {
 public:
  ColourPage(int width, int height, const Rgb &paper) : ColourPage(width, height, 3) {
    fill({0, 0, width, height}, paper);
  }

  static ColourPage transparent(int width, int height) { return {width, height, 4}; }

  void fill(const Area &area, const Rgb &colour) {
    DrawnPage solid(area.width, area.height);
    solid.fill(solid.all(), 0);
    print(solid, area.left, area.top, colour);
  }

  // The black of `shape` is where the ink covers fully.
  void print(DrawnPage shape, int left, int top, const Rgb &ink) {
    for_each_sample({left, top, shape.width, shape.height}, [&](int x, int y, int channel, int old) {
      const int cover = 255 - shape.at(x - left, y - top);
      if (channels_ == 4) {
        return channel == 3 ? std::max(cover, old) : cover > 0 ? ink.at(channel) : old;
      }
      return (old * (255 - cover) + ink.at(channel) * cover) / 255;
    });
  }

  // Sets each sample of the area to change(x, y, channel, sample).
  template <class Change>
  void for_each_sample(const Area &area, const Change &change) {
    for (int y = area.top; y < std::min(area.top + area.height, height_); ++y) {
      for (int x = area.left; x < std::min(area.left + area.width, width_); ++x) {
        for (int channel = 0; channel < channels_; ++channel) {
          uint8_t &sample = samples_[(static_cast<size_t>(y) * width_ + x) * channels_ + channel];
          sample = static_cast<uint8_t>(std::clamp<int>(change(x, y, channel, sample), 0, 255));
        }
      }
    }
  }

  [[nodiscard]] Area all() const { return {0, 0, width_, height_}; }

  [[nodiscard]] gpuimg_image image() {
    gpuimg_image view;
    gpuimg_image_init(&view, sizeof view, samples_.data(), GPUIMG_U8, width_, height_, channels_);
    view.has_alpha = channels_ == 4 ? 1 : 0;
    return view;
  }

 private:
  ColourPage(int width, int height, int channels)
      : width_(width),
        height_(height),
        channels_(channels),
        samples_(static_cast<size_t>(width) * height * channels) {}

  int width_;
  int height_;
  int channels_;
  std::vector<uint8_t> samples_;
};

}  // namespace testing
