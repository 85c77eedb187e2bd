#pragma once

#include "core/page_layout.hpp"

namespace gpuimg::layout {

// Whether most of a line's marks have one shape, as in a weave, a grille or a row of windows. Letters differ.
// `to_sheet` is a quarter turn.
bool is_repeated_shape(const TextLine &line, const Affine &to_sheet, const Bitmap &ink);

}  // namespace gpuimg::layout
