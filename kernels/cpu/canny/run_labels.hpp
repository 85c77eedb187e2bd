#pragma once

#include <functional>

#include "core/buffer.hpp"
#include "kernels/cpu/canny/bit_planes.hpp"

namespace gpuimg::cpu {

// Finishes hysteresis by union-find over the runs of weak pixels, in a time that follows their number and
// that all threads share, whatever the edges' shape. Call the three steps in order, the first and the last
// for every band.
class RunLabels {
 public:
  // Nodes are numbered in 32 bits.
  static bool can_label(const BitPlanes &planes, int64_t height);

  RunLabels(const BitPlanes &planes, int64_t height, Buffer &scratch);

  void join_in_band(Band band) const;
  void join_across_seams(int64_t bands, const std::function<Band(int64_t)> &band) const;
  void settle(Band band) const;

  struct Forest {
    BitPlanes planes;
    uint32_t *first_nodes;  // of each word; a run is its word's first node plus the runs before it there
    uint32_t *parents;      // node 0 stands for all edge pixels; links point to smaller nodes
  };

 private:
  Forest forest_;
};

}  // namespace gpuimg::cpu
