#pragma once

#include <cstdint>
#include <vector>

namespace samples {

// Polished balls on a tiled floor, ray-traced into packed 8-bit RGB.
std::vector<uint8_t> render_scene(int width, int height);

}  // namespace samples
