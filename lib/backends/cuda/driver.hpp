#pragma once

#include "backends/gpu/driver.hpp"

namespace gpuimg::cuda {

// Wakes the card, through its primary context.
std::unique_ptr<gpu::Driver> make_driver(int index);

// The card that holds all of a view; `name` is what messages call the view.
int device_of(const View &view, const char *name);

}  // namespace gpuimg::cuda
