#include "denoise/blocks/window.hpp"

namespace gpuimg::vsnr {

Window::Window(const Axis &axis, int64_t whole, int64_t first, int64_t size)
    : axis_(axis), whole_(whole), start_((first % whole + whole) % whole), size_(size) {
  if (size < whole) {
    const int64_t grid = grid_for(axis, size);
    axis_ = {{grid, axis.layout.before, grid - axis.pad()}, grid};
  }
}

int64_t Window::place(int64_t pixel) const {
  if (size_ >= whole_ || pixel < start_) {
    return pixel;
  }
  return start_ + size_ < whole_ ? pixel - start_ : length() - (whole_ - pixel);
}

std::vector<Window::Piece> Window::pieces() const {
  std::vector<Piece> pieces;
  for (int64_t done = 0; done < size_; done += pieces.back().count) {
    const int64_t pixel = (start_ + done) % whole_;
    pieces.push_back({std::min(size_ - done, whole_ - pixel), done, pixel, place(pixel)});
  }
  return pieces;
}

SampleType Block::type_for(SampleType in, SampleType out) {
  const auto fits_float = [](SampleType type) { return type == SampleType::f32 || sample_size(type) <= 2; };
  return fits_float(in) && fits_float(out) ? SampleType::f32 : SampleType::f64;
}

Block::Block(const std::array<Window, 3> &windows, const View &in, SampleType out_type, Image &memory)
    : windows_(windows),
      view_(
          memory.reshape(retyped(resized(in, {windows[0].length(), windows[1].length(), windows[2].length()}),
                                 type_for(in.type, out_type)))) {
  const int64_t count = view_.width * view_.height * view_.depth * view_.channels;
  if (view_.type == SampleType::f32) {
    std::fill_n(view_.at<float>(0, 0), count, std::numeric_limits<float>::quiet_NaN());
  } else {
    std::fill_n(view_.at<double>(0, 0), count, std::numeric_limits<double>::quiet_NaN());
  }
}

void Block::for_pieces(const Visit &visit) const {
  for (const Window::Piece &z : windows_[2].pieces()) {
    for (const Window::Piece &y : windows_[1].pieces()) {
      for (const Window::Piece &x : windows_[0].pieces()) {
        visit({x.in_window, y.in_window, z.in_window}, {x.in_whole, y.in_whole, z.in_whole},
              part_of(view_, {x.in_block, y.in_block, z.in_block}, {x.count, y.count, z.count}));
      }
    }
  }
}

View Block::part(const Point &first, const Point &size) const {
  return part_of(
      view_, {windows_[0].place(first[0]), windows_[1].place(first[1]), windows_[2].place(first[2])}, size);
}

}  // namespace gpuimg::vsnr
