// Stripes make a ridge through the origin of the spectrum, at right angles to them. A lattice or a fence has
// only a few peaks there.
#pragma once

#include "denoise/automatic/plane.hpp"

namespace gpuimg::vsnr {

// What the lines along one axis have in common over their length.
struct Lines {
  double score = 0;          // in standard deviations
  double persistence = 0;    // the likeness of distant parts of a line over that of neighbouring parts
  double smoothness = 0;     // the likeness of neighbouring steps: negative if each line errs by itself
  bool have_faults = false;  // some were mended
};

struct Ridge {
  double score = 0;  // standard deviations above what the other directions have
  Direction direction;
  double precision = 0;   // of the slope
  int64_t across = 1;     // pixels of the bins in which it shows
  bool is_broad = false;  // as short stripes make it
  double rival = 0;       // the best score of the directions that cross it, sharp lines aside
  bool is_left_by_lines = false;
  Lines lines;                   // along the nearer axis
  bool is_on_a_lattice = false;  // a third of the power of the steps along that axis is in sharp peaks
  bool has_spots = false;        // or some is in lone ones, which a faint lattice makes
};

// At several scales. Directions further than `within` from `degrees` may be left out.
std::vector<Ridge> find_ridges(Plane &plane, double degrees, double within);

// Its score is 0 if there is none.
Ridge strongest(const std::vector<Ridge> &ridges, double degrees, double within);

}  // namespace gpuimg::vsnr
