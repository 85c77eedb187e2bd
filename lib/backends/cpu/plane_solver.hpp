#pragma once

#include "backends/cpu/fft.hpp"
#include "backends/jobs.hpp"
#include "core/buffer.hpp"
#include "kernels/cpu/stencil.hpp"

namespace gpuimg::cpu {

// Columns of the spectrum that are stored and transformed together: whole cache lines of each row.
constexpr int64_t kColumnBlock = 8;
// u0, the two components of r, and the spectrum.
constexpr int64_t kSolverPlanes = 4;

struct SolverScratch {
  Buffer planes;
  Buffer spectrum;
  Buffer bands;
  Buffer samples;
};

// Solves one plane in two passes a step. The row pass takes each row through the inverse transform, the
// stencil and the forward transform while it is in cache; the column pass takes each column through the
// forward transform, the gain and the inverse. Between them the spectrum lies in blocks of columns.
template <class T>
class PlaneSolver {
 public:
  // `gain` is G / N, column after column.
  PlaneSolver(const DenoiseJob &job, const GridFft<T> &fft, const T *gain, SolverScratch &scratch,
              Workers &workers, int64_t threads);

  void solve(const View &in, const View &out, SliceTally &tally);

 private:
  using Complex = std::complex<T>;

  // One thread's rows [begin, end) and scratch. It repeats the work of the row above its own, on a private
  // copy of that row's r, rather than wait for its neighbour.
  struct Band {
    int64_t begin;
    int64_t end;
    T *b;
    T *b_below;
    T *b_past_end;
    T *rx_above;
    T *ry_above;
    T *qx;
    T *qy;
    T *qy_above;
    T *divergence;
    Complex *row_spectrum;
    Complex *columns;  // kColumnBlock of them, and one more for a transform's result
    double *samples;   // a row of the image
  };

  [[nodiscard]] Band band(int64_t index) const;
  [[nodiscard]] Complex *block(int64_t index) const { return spectrum_ + index * block_pitch_; }
  [[nodiscard]] T *row(T *plane, int64_t y) const { return plane + (y + height_) % height_ * pitch_; }
  template <class Task>
  void for_bands(const Task &task);

  void load(const View &in, const Band &band);
  void inverse_row(int64_t y, const Band &band, T *b) const;
  void forward_row(int64_t y, const Band &band) const;
  void project(int64_t y, const Band &band, const T *b_below, T *rx, T *ry) const;
  void read_borders(const Band &band) const;
  void row_pass(Band band) const;
  void column_pass(int64_t index, const Band &band) const;
  void store(const View &in, const View &out, const Band &band) const;

  const DenoiseJob &job_;
  const GridFft<T> &fft_;
  const T *gain_;
  Workers &workers_;
  int64_t width_;
  int64_t height_;
  int64_t columns_;
  int64_t blocks_;
  int64_t bands_;
  int64_t pitch_;         // of real rows
  int64_t column_pitch_;  // of the columns in a band's scratch
  int64_t block_pitch_;
  int64_t band_pitch_;
  bool b_is_zero_ = true;
  T *u0_;
  T *rx_;
  T *ry_;
  T *inside_;   // a row's mask where it crosses the image
  T *outside_;  // and in the pad
  Complex *spectrum_;
  T *band_memory_;
  double *samples_;
};

}  // namespace gpuimg::cpu
