// A block is the whole's periodic grid with a stretch cut out of each axis. It keeps the whole's pad, and
// what lies beyond that; NaN, which the solver leaves out, parts the two cut ends. So all blocks share one
// grid.
#pragma once

#include <functional>

#include "core/image.hpp"
#include "denoise/parts.hpp"

namespace gpuimg::vsnr {

// `size` pixels of one axis of the whole, from `first` on, going round at its edges.
class Window {
 public:
  // A run of pixels, and where it starts in each of the three.
  struct Piece {
    int64_t count;
    int64_t in_window;
    int64_t in_whole;
    int64_t in_block;
  };

  Window(const Axis &axis, int64_t whole, int64_t first, int64_t size);

  // The points on the grid of a window of this size, unless it takes in the whole.
  static int64_t grid_for(const Axis &axis, int64_t size) { return fast_size(size + 1 + axis.pad()); }

  [[nodiscard]] const Axis &axis() const { return axis_; }
  [[nodiscard]] int64_t length() const { return size_ < whole_ ? axis_.layout.inside : whole_; }
  // Where a pixel of the whole lies in the block.
  [[nodiscard]] int64_t place(int64_t pixel) const;
  [[nodiscard]] std::vector<Piece> pieces() const;

 private:
  Axis axis_;
  int64_t whole_;
  int64_t start_;
  int64_t size_;
};

// The samples of three windows, as floats.
class Block {
 public:
  using Visit = std::function<void(const Point &in_window, const Point &in_whole, const View &part)>;

  // Fills `memory` with NaN. The samples come in the format of `in`, and go in `out_type`.
  Block(const std::array<Window, 3> &windows, const View &in, SampleType out_type, Image &memory);

  static SampleType type_for(SampleType in, SampleType out);

  [[nodiscard]] const View &view() const { return view_; }
  [[nodiscard]] Grid grid() const { return {{windows_[0].axis(), windows_[1].axis(), windows_[2].axis()}}; }
  void for_pieces(const Visit &visit) const;
  // A box of the whole that lies within the windows.
  [[nodiscard]] View part(const Point &first, const Point &size) const;

 private:
  std::array<Window, 3> windows_;
  View view_;
};

}  // namespace gpuimg::vsnr
