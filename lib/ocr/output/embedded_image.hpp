#pragma once

#include "core/pages.hpp"

namespace gpuimg {

// A page's pixels as a PDF's image.
struct EmbeddedImage {
  struct Stream {
    std::string entries;  // of its dictionary
    std::vector<uint8_t> data;
  };

  Stream colour;
  std::optional<Stream> opacity;
  int orientation = 1;  // as Exif's: what makes it upright
  View upright;         // without samples
  bool has_lost_depth = false;
};

// The page's own compressed data where a PDF takes it and `is_sound`; else its pixels, packed without loss.
EmbeddedImage embed_image(const PageSource &source, int64_t page, bool is_sound);

}  // namespace gpuimg
