#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace gpuimg {

// Runs work(device, first, count) over [0, slices) with a thread for each of `devices`. Each takes a small
// share whenever it is free, so the shares come out in proportion to speed, whatever the profiles say.
// Returns how many slices each did. The first failure stops all, and is thrown.
std::vector<int64_t> spread(size_t devices, int64_t slices,
                            const std::function<void(size_t, int64_t, int64_t)> &work);

}  // namespace gpuimg
