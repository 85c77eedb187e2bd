#pragma once

#include "core/buffer.hpp"
#include "core/view.hpp"

namespace gpuimg {

// Packed host samples with their owner.
class Image {
 public:
  Image() = default;
  explicit Image(const View &shape) { reshape(shape); }

  // Takes the shape, type and resolution of `shape`, reusing the memory if it suffices. Samples are not kept.
  const View &reshape(const View &shape) {
    view_ = shape.packed_at(buffer_.reserve(shape.slice_bytes() * shape.depth));
    return view_;
  }

  [[nodiscard]] const View &view() const { return view_; }

 private:
  Buffer buffer_;
  View view_;
};

}  // namespace gpuimg
