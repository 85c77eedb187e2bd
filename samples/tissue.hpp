#pragma once

#include <cstdint>
#include <vector>

namespace samples {

// Cells with stained membranes and nuclei, as a light-sheet microscope shows them when lit from the left.
// Absorbing grains cast shadows to the right. Packed 8-bit grey.
std::vector<uint8_t> render_tissue(int width, int height);

}  // namespace samples
