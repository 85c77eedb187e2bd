#include "backends/cpu/plane_solver.hpp"

#include <cstring>
#include <utility>

namespace gpuimg::cpu {
namespace {

constexpr int64_t kRealRowsPerBand = 9;
constexpr int64_t kPrefetchRows = 2;

// Whole cache lines, and an odd number of them, so that equal places in a few rows do not share a cache set.
template <class T>
int64_t skewed_pitch(int64_t count) {
  constexpr int64_t kLine = Buffer::kAlignment / sizeof(T);
  return (divide_up(count, kLine) | 1) * kLine;
}

}  // namespace

template <class T>
PlaneSolver<T>::PlaneSolver(const DenoiseJob &job, const GridFft<T> &fft, const T *gain,
                            SolverScratch &scratch, Workers &workers, int64_t threads)
    : job_(job),
      fft_(fft),
      gain_(gain),
      workers_(workers),
      width_(job.spectrum->x.grid),
      height_(job.spectrum->y.grid),
      columns_(job.spectrum->columns()),
      blocks_(divide_up(columns_, kColumnBlock)),
      bands_(std::min(threads, height_)),
      pitch_(skewed_pitch<T>(width_ + 3 * kRowMargin)),
      column_pitch_(skewed_pitch<Complex>(height_)),
      block_pitch_(skewed_pitch<Complex>((height_ + kPrefetchRows) * kColumnBlock)),
      band_pitch_((kRealRowsPerBand + 1) * pitch_ + 2 * (kColumnBlock + 1) * column_pitch_ + kRowMargin),
      u0_(scratch.planes.reserve<T>((3 * height_ + 2) * pitch_)),
      rx_(u0_ + height_ * pitch_),
      ry_(rx_ + height_ * pitch_),
      inside_(ry_ + height_ * pitch_),
      outside_(inside_ + pitch_),
      spectrum_(scratch.spectrum.reserve<Complex>(blocks_ * block_pitch_)),
      band_memory_(scratch.bands.reserve<T>(bands_ * band_pitch_)),
      samples_(scratch.samples.reserve<double>(bands_ * width_)) {
  std::fill_n(inside_, 2 * pitch_, T{0});
  std::fill_n(inside_ + job.spectrum->x.before, job.spectrum->x.inside, T{1});
}

template <class T>
void PlaneSolver<T>::solve(const View &in, const View &out, SliceTally &tally) {
  b_is_zero_ = true;
  for_bands([&](const Band &rows) { load(in, rows); });
  for (int step = 0; step < job_.steps; ++step) {
    tally.step(1);
    for_bands([&](const Band &rows) { read_borders(rows); });
    for_bands([&](const Band &rows) { row_pass(rows); });
    std::atomic<int64_t> next = 0;
    for_bands([&](const Band &scratch) {
      for (int64_t index = next++; index < blocks_; index = next++) {
        column_pass(index, scratch);
      }
    });
    b_is_zero_ = false;
  }
  for_bands([&](const Band &rows) { store(in, out, rows); });
}

template <class T>
template <class Task>
void PlaneSolver<T>::for_bands(const Task &task) {
  workers_.for_each(bands_, [&](int64_t index) { task(band(index)); });
}

template <class T>
typename PlaneSolver<T>::Band PlaneSolver<T>::band(int64_t index) const {
  T *next = band_memory_ + index * band_pitch_ + kRowMargin;
  const auto take = [&] { return std::exchange(next, next + pitch_); };
  return {.begin = height_ * index / bands_,
          .end = height_ * (index + 1) / bands_,
          .b = take(),
          .b_below = take(),
          .b_past_end = take(),
          .rx_above = take(),
          .ry_above = take(),
          .qx = take(),
          .qy = take(),
          .qy_above = take(),
          .divergence = take(),
          .row_spectrum = reinterpret_cast<Complex *>(take()),
          .columns = reinterpret_cast<Complex *>(next),
          .samples = samples_ + index * width_};
}

template <class T>
void PlaneSolver<T>::load(const View &in, const Band &band) {
  std::fill_n(band.b - kRowMargin, band_pitch_, T{0});
  const int64_t left = job_.spectrum->x.before;
  const double offset = job_.offset;
  const double scale = job_.scale;
  double *samples = band.samples;
  for (int64_t y = band.begin; y < band.end; ++y) {
    read_row(in, std::clamp<int64_t>(y - job_.spectrum->y.before, 0, in.height - 1), samples);
    T *u0 = row(u0_, y);
    for (int64_t x = 0; x < in.width; ++x) {
      u0[left + x] = static_cast<T>((samples[x] - offset) / scale);
    }
    std::fill(u0, u0 + left, u0[left]);
    std::fill(u0 + left + in.width, u0 + pitch_, u0[left + in.width - 1]);
    u0[width_] = u0[0];
    std::fill_n(row(rx_, y), pitch_, T{0});
    std::fill_n(row(ry_, y), pitch_, T{0});
  }
}

template <class T>
void PlaneSolver<T>::inverse_row(int64_t y, const Band &band, T *b) const {
  if (b_is_zero_) {
    std::fill_n(b, width_ + 1, T{0});
    return;
  }
  const Complex *from = spectrum_ + (y + height_) % height_ * kColumnBlock;
  for (int64_t index = 0; index < blocks_; ++index, from += block_pitch_) {
    __builtin_prefetch(from + kPrefetchRows * kColumnBlock);
    std::memcpy(band.row_spectrum + index * kColumnBlock, from, kColumnBlock * sizeof(Complex));
  }
  fft_.row_inverse(band.row_spectrum, b);
  b[width_] = b[0];
}

template <class T>
void PlaneSolver<T>::forward_row(int64_t y, const Band &band) const {
  fft_.row_forward(band.divergence, band.row_spectrum);
  Complex *to = spectrum_ + y * kColumnBlock;
  for (int64_t index = 0; index < blocks_; ++index, to += block_pitch_) {
    std::memcpy(to, band.row_spectrum + index * kColumnBlock, kColumnBlock * sizeof(Complex));
  }
}

template <class T>
void PlaneSolver<T>::project(int64_t y, const Band &band, const T *b_below, T *rx, T *ry) const {
  const GridAxis &axis = job_.spectrum->y;
  const int64_t image_row = (y + height_) % height_ - axis.before;
  project_row(
      StencilRow<T>{.u0 = row(u0_, y),
                    .u0_below = row(u0_, y + 1),
                    .b = band.b,
                    .b_below = b_below,
                    .inside = image_row >= 0 && image_row < axis.inside ? inside_ : outside_,
                    .rx = rx,
                    .ry = ry,
                    .qx = band.qx,
                    .qy = band.qy,
                    .width = width_,
                    .beta = static_cast<T>(std::min<double>(job_.beta, std::numeric_limits<T>::max())),
                    .relaxation = static_cast<T>(job_.relaxation)});
}

// The rows of b on either side of the band, before their owners replace them.
template <class T>
void PlaneSolver<T>::read_borders(const Band &band) const {
  inverse_row(band.begin - 1, band, band.b);
  inverse_row(band.end, band, band.b_past_end);
}

template <class T>
void PlaneSolver<T>::row_pass(Band band) const {
  inverse_row(band.begin, band, band.b_below);
  project(band.begin - 1, band, band.b_below, band.rx_above, band.ry_above);
  for (int64_t y = band.begin; y < band.end; ++y) {
    std::swap(band.b, band.b_below);
    std::swap(band.qy, band.qy_above);
    const bool last = y + 1 == band.end;
    if (!last) {
      inverse_row(y + 1, band, band.b_below);
    }
    project(y, band, last ? band.b_past_end : band.b_below, row(rx_, y), row(ry_, y));
    band.qx[-1] = band.qx[width_ - 1];
    divergence_row(band.qx, band.qy, band.qy_above, width_, band.divergence);
    forward_row(y, band);
  }
}

template <class T>
void PlaneSolver<T>::column_pass(int64_t index, const Band &band) const {
  Complex *rows = block(index);
  Complex *columns = band.columns;
  const int64_t pitch = column_pitch_;
  const int64_t height = height_;
  for (int64_t y = 0; y < height; ++y) {
    for (int64_t column = 0; column < kColumnBlock; ++column) {
      std::memcpy(columns + column * pitch + y, rows + y * kColumnBlock + column, sizeof(Complex));
    }
  }
  Complex *transformed = columns + kColumnBlock * pitch;
  const int64_t first = index * kColumnBlock;
  for (int64_t column = 0; column < std::min(kColumnBlock, columns_ - first); ++column) {
    fft_.column_forward(columns + column * pitch, transformed);
    apply_gain(gain_ + (first + column) * height, height, reinterpret_cast<T *>(transformed));
    fft_.column_inverse(transformed, columns + column * pitch);
  }
  for (int64_t y = 0; y < height; ++y) {
    for (int64_t column = 0; column < kColumnBlock; ++column) {
      std::memcpy(rows + y * kColumnBlock + column, columns + column * pitch + y, sizeof(Complex));
    }
  }
}

// Subtracting the noise from the input itself keeps all of the input's precision.
template <class T>
void PlaneSolver<T>::store(const View &in, const View &out, const Band &band) const {
  const int64_t top = job_.spectrum->y.before;
  const T *noise = band.b + job_.spectrum->x.before;
  const double scale = job_.scale;
  double *samples = band.samples;
  for (int64_t y = std::max(band.begin, top); y < std::min(band.end, top + in.height); ++y) {
    inverse_row(y, band, band.b);
    read_row(in, y - top, samples);
    for (int64_t x = 0; x < in.width; ++x) {
      samples[x] -= scale * noise[x];
    }
    write_row(samples, out, y - top);
  }
}

template class PlaneSolver<float>;
template class PlaneSolver<double>;

}  // namespace gpuimg::cpu
