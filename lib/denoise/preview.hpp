#pragma once

#include "core/image.hpp"
#include "interface/backend.hpp"

namespace gpuimg::vsnr {

// One 8-bit grey picture of four panels: a slice before and after, their difference, and the first one's
// spectrum. The slices have no alpha.
Image draw_preview(HostDevice &cpu, const View &before, const View &after);

}  // namespace gpuimg::vsnr
