// Red, green and blue show one scene. A pattern that is removed from only some of them leaves a tint.
#pragma once

#include "denoise/automatic/examination.hpp"

namespace gpuimg::vsnr {

constexpr int64_t kColours = 3;

// Colours that show the same doubtful pattern get one verdict on it, from the mean of their odds. A colour
// that is sure keeps its own. If one colour has drawn lines and no faulty ones, none is mended.
void agree_among_colours(std::span<Outcome> colours);

}  // namespace gpuimg::vsnr
