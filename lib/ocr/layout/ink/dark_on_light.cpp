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

}  // namespace

Image dark_on_light(Image page) {
  Image grey;
  if (page.view().channels == 1) {
    grey = std::move(page);
    redraw_grounds(grey.view(), grey.view());
  } else {
    grey = large_image(page.view().channel(0));
    write_luma(page.view().at<uint8_t>(0, 0), grey.view().slice_bytes(), grey.view().at<uint8_t>(0, 0));
    separate_colours(page.view(), grey.view());
    redraw_grounds(page.view(), grey.view());
  }
  darken_pale_ink(grey.view());
  return grey;
}

}  // namespace gpuimg::layout
