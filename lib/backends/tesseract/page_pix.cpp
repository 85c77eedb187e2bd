#include "backends/tesseract/page_pix.hpp"

#include <allheaders.h>

namespace gpuimg::tess {
namespace {

constexpr int64_t kWordBits = 32;

bool is_bilevel(const View &page) {
  for (int64_t y = 0; y < page.height; ++y) {
    const auto *row = page.at<const uint8_t>(0, y);
    uint8_t greys = 0;
    for (int64_t x = 0; x < page.width; ++x) {
      greys |= (row[x] + 1) & 0xFE;  // zero only for 0 and 255
    }
    if (greys != 0) {
      return false;
    }
  }
  return true;
}

// Leptonica fills each 32-bit word from its top bit down.
template <int Depth, class Pixel>
OwnedPix pack(const View &page, const Pixel &pixel) {
  constexpr int64_t kPerWord = kWordBits / Depth;
  OwnedPix pix(pixCreate(static_cast<int>(page.width), static_cast<int>(page.height), Depth));
  if (!pix) {
    throw std::bad_alloc();
  }
  for (int64_t y = 0; y < page.height; ++y) {
    const auto *row = page.at<const uint8_t>(0, y);
    l_uint32 *words = pixGetData(pix.get()) + y * pixGetWpl(pix.get());
    for (int64_t x = 0; x < page.width; x += kPerWord) {
      l_uint32 word = 0;
      for (int64_t i = 0; i < std::min(kPerWord, page.width - x); ++i) {
        word |= pixel(row, x + i) << (kWordBits - Depth * (i + 1));
      }
      *words++ = word;
    }
  }
  return pix;
}

OwnedPix pack(const View &page) {
  if (page.channels == 3) {
    return pack<32>(page, [](const uint8_t *row, int64_t x) {
      return l_uint32{row[3 * x]} << 24 | l_uint32{row[3 * x + 1]} << 16 | l_uint32{row[3 * x + 2]} << 8;
    });
  }
  if (is_bilevel(page)) {
    return pack<1>(page, [](const uint8_t *row, int64_t x) { return l_uint32{row[x] == 0}; });
  }
  return pack<8>(page, [](const uint8_t *row, int64_t x) { return l_uint32{row[x]}; });
}

}  // namespace

void PixDestroyer::operator()(Pix *pix) const {
  pixDestroy(&pix);
}

OwnedPix to_pix(const View &page) {
  OwnedPix pix = pack(page);
  pixSetResolution(pix.get(), to_sample<int32_t>(page.x_dpi), to_sample<int32_t>(page.y_dpi));
  return pix;
}

void silence_leptonica() {
  leptSetStderrHandler([](const char * /*message*/) {});
}

}  // namespace gpuimg::tess
