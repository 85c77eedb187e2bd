// Stripes make a ridge through the origin of the spectrum, at right angles to them. A lattice or a fence has
// only a few peaks there.
#pragma once

#include <functional>

#include "denoise/automatic/plane.hpp"

namespace gpuimg::vsnr {

struct Ridge {
  double score = 0;  // standard deviations above what the other directions have
  Direction direction;
  double precision = 1;   // of the slope
  int64_t across = 1;     // pixels of the bins in which it shows best
  bool is_broad = false;  // as short stripes make it
};

// The scores of the directions of a plane, at several scales.
class Ridges {
 public:
  using Wanted = std::function<bool(double degrees)>;

  // Only within `within` degrees of `degrees`.
  Ridges(Plane &plane, double degrees, double within) : Ridges(plane, degrees, within, true) {}
  // Only near the two axes.
  explicit Ridges(Plane &plane) : Ridges(plane, 0, 90, false) {}

  [[nodiscard]] Ridge strongest(const Wanted &wanted) const;
  // Of the narrow ridges within 45 degrees of an axis.
  [[nodiscard]] double best_score(bool turned) const;
  // The largest share of the power of differences across an axis that lies in sharp peaks.
  [[nodiscard]] double peak_share(bool turned) const;

  // The scores of slopes -n to n times `precision`.
  struct Scan {
    Cutout cutout;
    bool is_long = false;
    bool is_broad = false;
    double precision = 0;
    double peak_share = 0;
    std::vector<float> scores;
  };

 private:
  Ridges(Plane &plane, double degrees, double within, bool has_squares);

  std::vector<Scan> scans_;
};

}  // namespace gpuimg::vsnr
