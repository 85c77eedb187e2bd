// Edges cross the bus as a bit a pixel, laid out by write_edge_bits, and become bytes on the host.
#pragma once

#include "core/view.hpp"

namespace gpuimg::gpu {

int64_t edge_bits_bytes(const View &frames);

// `out` is in host memory, with its pixels side by side.
void unpack_edge_row(const void *bits, const View &out, int64_t y, int64_t z);

}  // namespace gpuimg::gpu
