// Lines that someone drew on a picture: an outline near its border, and the dividers or gaps between its
// panels.
#pragma once

#include "denoise/automatic/runs.hpp"

namespace gpuimg::vsnr {

// Leaves them out of everything that follows, and takes them from the runs.
void hide_drawn_lines(Plane &plane, Axes &axes);

}  // namespace gpuimg::vsnr
