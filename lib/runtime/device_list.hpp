// What the process knows of each backend. Contexts ask through Context::list, which heeds their probe.
#pragma once

#include "interface/backend.hpp"

namespace gpuimg {

// A backend's devices, or why it has none. Its module and driver are asked once in a process.
const Listing &list_backend(const std::string &backend);
bool backend_is_listed(const std::string &backend);

// Notes on each device that is listed before under another id.
void mark_twins(Listing &listing);

}  // namespace gpuimg
