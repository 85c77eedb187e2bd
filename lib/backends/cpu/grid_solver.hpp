#pragma once

#include "backends/cpu/grid_spectrum.hpp"
#include "backends/cpu/row_group.hpp"

namespace gpuimg::cpu {

struct SolverScratch {
  Buffer grids;
  Buffer spectrum;
  Buffer slabs;
  Buffer samples;
};

// Solves a plane or a volume in two passes a step. The row pass takes each layer through the inverse
// transform, the stencil and the forward transform while it is in cache; GridSpectrum::filter does the rest.
template <class T>
class GridSolver {
 public:
  GridSolver(const DenoiseJob &job, const GridPlan<T> &plan, SolverScratch &scratch, Workers &workers,
             int64_t threads);

  // One channel of a slice, or of the volume.
  void solve(const View &in, const View &out, SliceTally &tally);

 private:
  // Some of one thread's layers [begin, end) and scratch. The divergence of its first layer lacks a term from
  // the slab before, so it waits in `first` until all slabs are done. Sums are in one order wherever slabs
  // meet, so the result does not depend on the number of threads.
  struct Slab {
    int64_t number;
    int64_t thread;
    int64_t begin;
    int64_t end;
    // Layers. b and q take turns by the parity of the layer's index.
    std::array<T *, 2> b;
    std::array<T *, 2> q;  // the component of 2p - s from layer to layer
    T *first;
    T *divergence;
    // Rows.
    T *q_along;
    std::array<T *, 2> q_within;
  };

  [[nodiscard]] Slab slab(int64_t number) const;
  template <class Task>
  void for_slabs(const Task &task, bool backwards = false) const;
  [[nodiscard]] RowGroup row_group(const View &view, const Slab &slab) const;
  [[nodiscard]] bool holds_pixels(int64_t row, const View &view) const;

  void load(const View &in, const Slab &slab) const;
  void read_layer(int64_t layer, const Slab &slab) const;
  void project(int64_t layer, int64_t within, const Slab &slab) const;
  void find_divergence(int64_t layer, const Slab &slab, T *divergence) const;
  void row_pass(const Slab &slab) const;
  void finish_first_layer(const Slab &slab) const;
  [[nodiscard]] bool has_settled(const View &in) const;
  void store(const View &in, const View &out, const Slab &slab) const;

  const DenoiseJob &job_;
  const GridLayout &layout_;
  Workers &workers_;
  int64_t width_;
  int64_t threads_;
  int64_t slabs_;
  int64_t pitch_;  // of rows
  int64_t layer_pitch_;
  int64_t grid_pitch_;
  int64_t slab_pitch_;
  GridSpectrum<T> spectrum_;
  T *inside_;  // a row's mask where it crosses the image
  T *zeros_;   // and in the pad
  T *u0_;      // followed by the components of r, and with a tolerance by b as it was last tested
  T *slab_memory_;
  double *samples_;
};

}  // namespace gpuimg::cpu
