// How the fused kernels cut a grid up, and their tables. None of it depends on the size of a batch, so
// neither does a result.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "backends/gpu/driver.hpp"
#include "backends/gpu/solver_parameters.hpp"

namespace gpuimg::gpu {

struct GroupShape {
  int threads = 0;
  int64_t local_bytes = 0;
};

struct FusedLayout {
  LineShape row;
  LineShape column;
  Slabs slabs;
  GroupShape row_groups;
  GroupShape column_groups;
};

// For rows of `width` whose first `kept` frequencies count. None unless both sides are multiples of 16 from
// 32 on without a prime factor above 7, and short enough for the device's local memory.
std::optional<FusedLayout> fused_layout(int64_t width, int64_t height, int64_t kept, bool recursive,
                                        const DeviceLimits &limits);

// For a pass whose values are s chunks apart, entry CHUNK * s + j turns butterfly j.
std::vector<std::array<float, 2>> line_roots(const LineShape &shape);

// For each column of the spectrum, where its frequency lies in a row's line, and in the upper half where the
// negative does. Columns are in the order of those places, so that threads do not meet in a bank.
std::vector<u32> column_places(const LineShape &row, int64_t kept);

}  // namespace gpuimg::gpu
