#pragma once

#include "io/pdf/module/objects.hpp"

namespace gpuimg::pdf {

// The filters of an image that only pack bytes, as PDF text, so that it is bound to no file.
struct Packing {
  std::string filters;  // empty for none
  std::string parameters;
};

struct ImageStream {
  Object stream;
  PdfImage image;
  Packing packing;
};

// Nothing if it takes a renderer to show the image: for its masks, its colours or its coding.
std::optional<ImageStream> examine_image(const Object &stream);

// Needs no lock.
std::vector<uint8_t> unpack_image(std::vector<uint8_t> stored, const PdfImage &image, const Packing &packing);

}  // namespace gpuimg::pdf
