#pragma once

#include "io/pdf/module/objects.hpp"

namespace gpuimg::pdf {

// An image's general filters, such as Flate. They are kept as PDF text, so that using them needs no lock.
struct Packing {
  std::string filters;  // empty for none
  std::string parameters;
};

struct ImageStream {
  Object stream;
  PdfImage image;
  Packing packing;
};

// Of a colour space: 0 for any but plain grey, RGB and CMYK. Profiles are not applied.
int64_t channels_of(const Object &space);

bool is_masked(const Object &stream);

// For an image without masks. Nothing if only a renderer knows its colours or its coding.
std::optional<ImageStream> examine_image(const Object &stream);

// Needs no lock.
std::vector<uint8_t> unpack_image(std::vector<uint8_t> stored, const PdfImage &image, const Packing &packing);

}  // namespace gpuimg::pdf
