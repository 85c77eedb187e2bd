#pragma once

#include <memory>

#include "core/view.hpp"

struct Pix;

namespace gpuimg::tess {

struct PixDestroyer {
  void operator()(Pix *pix) const;
};
using OwnedPix = std::unique_ptr<Pix, PixDestroyer>;

// Packed 8-bit grey or RGB as Leptonica would have read it from a file: grey that is all 0 and 255 has 1 bit.
OwnedPix to_pix(const View &page);

// For the whole process: Leptonica has no narrower setting.
void silence_leptonica();

}  // namespace gpuimg::tess
