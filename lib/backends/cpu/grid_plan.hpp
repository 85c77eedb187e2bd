#pragma once

#include "backends/cpu/row_transform.hpp"
#include "interface/noise_band.hpp"

namespace gpuimg::cpu {

// Columns of the spectrum that are stored and transformed together: whole cache lines of each row.
constexpr int64_t kColumnBlock = 8;

// How a grid is stored: as layers of rows, which run along the axis of the band. In 2-D a layer is one row.
struct GridLayout {
  GridLayout(const NoiseSpectrum &spectrum, const NoiseBand &band) : kept(band.kept) {
    const std::array<std::array<int, 3>, 3> of_volume = {{{0, 1, 2}, {1, 0, 2}, {2, 0, 1}}};
    axes = spectrum.is_volume() ? of_volume[band.axis] : std::array{band.axis, 2, 1 - band.axis};
    const std::array grid = {spectrum.x, spectrum.y, spectrum.z};
    along = grid[axes[0]];
    within = grid[axes[1]];
    layers = grid[axes[2]];
  }

  [[nodiscard]] int64_t rows() const { return within.grid * layers.grid; }
  [[nodiscard]] int64_t blocks() const { return divide_up(kept, kColumnBlock); }
  [[nodiscard]] bool is_volume() const { return within.grid > 1; }

  std::array<int, 3> axes{};  // of the image, for the next three
  GridAxis along;             // a row
  GridAxis within;            // a layer, from row to row
  GridAxis layers;
  int64_t kept;  // columns of the spectrum
};

// What the solves of one job share.
template <class T>
struct GridPlan {
  GridLayout layout;
  std::shared_ptr<const RowTransform<T>> row_fft;
  std::shared_ptr<const ComplexFft<T>> within_fft;  // null in 2-D
  std::shared_ptr<const ComplexFft<T>> layer_fft;
  const T *gain = nullptr;  // G over the transforms' growth, by column, row within a layer, and layer
};

// Whole cache lines, and an odd number of them, so that equal places in a few rows do not share a cache set.
template <class T>
int64_t skewed_pitch(int64_t count) {
  constexpr int64_t kLine = 64 / sizeof(T);
  return (divide_up(count, kLine) | 1) * kLine;
}

}  // namespace gpuimg::cpu
