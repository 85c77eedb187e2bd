// An image format whose library is loaded only when a file needs it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/limits.hpp"

namespace gpuimg {

// One file, parsed. It serves one thread at a time.
class ImageFile {
 public:
  // What the file holds beside its pixels.
  struct Extras {
    bool exif = false;
    bool xmp = false;
    bool colour_profile = false;
    bool depth_map = false;
  };

  virtual ~ImageFile() = default;
  [[nodiscard]] virtual int64_t page_count() const = 0;
  // Upright and packed.
  [[nodiscard]] virtual View shape(int64_t page) const = 0;
  // `pixels` has that shape.
  virtual void decode(int64_t page, const View &pixels) = 0;
  [[nodiscard]] virtual Extras extras() const { return {}; }
};

class ImageCodec {
 public:
  virtual ~ImageCodec() = default;
  virtual std::unique_ptr<ImageFile> open(std::vector<uint8_t> bytes, const Limits &limits) = 0;
};

}  // namespace gpuimg
