// PNG files with one byte a sample. Inflating them at once is faster than libpng's way, row by row.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/image.hpp"

namespace gpuimg {

using GreyPalette = std::array<uint8_t, 256>;

// `file` is whole, and not interlaced. Each byte goes through the palette, if there is one. Nothing if the
// file is damaged or odd in any way, which libpng can then name.
std::optional<Image> inflate_png_bytes(std::string_view file, const View &shape, const GreyPalette *palette);

void apply_palette(const GreyPalette &palette, uint8_t *pixels, int64_t count);

}  // namespace gpuimg
