#pragma once

#include <utility>

#include "ocr/page_image.hpp"
#include "ocr/page_work.hpp"
#include "ocr/structure/artwork/scan_artwork.hpp"

namespace gpuimg {

// A page that Tesseract reads by itself.
class TesseractPage : public PageWork {
 public:
  explicit TesseractPage(const PageTools &tools) : tools_(tools) {}

  void load(int64_t page) override {
    decoded_ = tools_.source.read(page);
    check_page_channels(decoded_.view(), tools_.source.describe(page));
    set_shape(decoded_.view(), tools_.dpi);
  }

  void advance() override {
    const MemoryBudget::Share share(tools_.budget,
                                    shape.slice_bytes() + tools_.tesseract.model().working_bytes(shape));
    Image image = to_8_bit_on_white(std::exchange(decoded_, {}));
    text = tools_.tesseract.read(with_resolution(image.view()), tools_.poll);
    if (tools_.needs_artwork) {
      artwork = structure::find_artwork(std::move(image), text);
    }
  }

 private:
  const PageTools &tools_;
  Image decoded_;
};

}  // namespace gpuimg
