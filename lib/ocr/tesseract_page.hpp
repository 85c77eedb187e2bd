#pragma once

#include <utility>

#include "ocr/engines.hpp"
#include "ocr/page_image.hpp"
#include "ocr/page_work.hpp"
#include "ocr/structure/artwork/scan_artwork.hpp"

namespace gpuimg {

// A page that Tesseract reads by itself.
class TesseractPage : public PageWork {
 public:
  // With `orientation`, it finds only that.
  TesseractPage(const PageTools &tools, Engines &tesseract, PageOrientation *orientation)
      : tools_(tools), tesseract_(tesseract), orientation_(orientation) {}

  void load(int64_t page) override {
    decoded_ = read_grey_or_rgb(tools_.source, page);
    set_shape(decoded_.view(), tools_.dpi);
  }

  void advance() override {
    const MemoryBudget::Share share(tools_.budget,
                                    shape.slice_bytes() + tesseract_.model().working_bytes(shape));
    Image image = to_8_bit_on_white(std::exchange(decoded_, {}));
    if (orientation_ != nullptr) {
      *orientation_ = tesseract_.find_orientation(with_resolution(image.view()));
      return;
    }
    text = tesseract_.read(with_resolution(image.view()), tools_.poll);
    if (tools_.needs_artwork) {
      artwork = structure::find_artwork(std::move(image), text);
    }
  }

 private:
  // `page` with the resolution that counts.
  [[nodiscard]] View with_resolution(View page) const {
    page.x_dpi = shape.x_dpi;
    page.y_dpi = shape.y_dpi;
    return page;
  }

  const PageTools &tools_;
  Engines &tesseract_;
  PageOrientation *orientation_;
  Image decoded_;
};

}  // namespace gpuimg
