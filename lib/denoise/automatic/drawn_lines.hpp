// Lines that someone drew on a picture: an outline near its border, and the dividers or gaps between its
// panels.
#pragma once

#include "denoise/automatic/runs.hpp"

namespace gpuimg::vsnr {

// Leaves them out of everything that follows, and takes them from the runs. False if there are none.
bool hide_drawn_lines(Plane &plane, Axes &axes);

// Leaves out runs with constant lines too. They would pass their jump on to the lines beside them.
void hide_constant_runs(Plane &plane, const Axes &axes);

}  // namespace gpuimg::vsnr
