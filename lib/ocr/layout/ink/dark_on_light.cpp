#include "ocr/layout/ink/dark_on_light.hpp"

#include "core/large_image.hpp"
#include "ocr/layout/ink/colour.hpp"
#include "ocr/layout/wide_vectors.hpp"

namespace gpuimg::layout {
namespace {

WIDE_VECTORS void write_luma(const uint8_t *in, int64_t pixels, uint8_t *out) {
  for (const uint8_t *end = out + pixels; out != end; ++out, in += 3) {
    *out = static_cast<uint8_t>(Colour{in[0], in[1], in[2]}.luma());
  }
}

WIDE_VECTORS bool is_grey_row(const uint8_t *in, int64_t pixels) {
  uint8_t differences = 0;
  for (int64_t x = 0; x < pixels; ++x) {
    differences |= (in[3 * x] ^ in[3 * x + 1]) | (in[3 * x] ^ in[3 * x + 2]);
  }
  return differences == 0;
}

// Many grey scans are stored as RGB or with a palette.
bool has_colour(const View &page) {
  for (int64_t y = 0; y < page.height; ++y) {
    if (!is_grey_row(page.at<uint8_t>(0, y), page.width)) {
      return true;
    }
  }
  return false;
}

}  // namespace

Image dark_on_light(Image page) {
  Image grey;
  if (page.view().channels == 1) {
    grey = std::move(page);
    redraw_grounds(grey.view(), grey.view());
  } else {
    grey = large_image(page.view().channel(0));
    write_luma(page.view().at<uint8_t>(0, 0), grey.view().slice_bytes(), grey.view().at<uint8_t>(0, 0));
    const bool is_coloured = has_colour(page.view());
    if (is_coloured) {
      separate_colours(page.view(), grey.view());
    }
    redraw_grounds(is_coloured ? page.view() : grey.view(), grey.view());
  }
  darken_pale_ink(grey.view());
  return grey;
}

}  // namespace gpuimg::layout
