// PoCL keeps compiled kernels in a folder of its own. It aborts the process on a damaged file there, and
// gives no reason when it cannot write one. Below, an empty `folder` stands for another driver, and passes.
#pragma once

#include <optional>
#include <string>

#include "interface/backend.hpp"

namespace gpuimg::opencl {

std::string pocl_cache_of(const std::string &platform_name);

std::optional<Unavailable> unwritable_pocl_cache(const std::string &folder);

// Fails if the files that PoCL would use in place of this program's binary are damaged.
void check_pocl_entry(const std::string &folder, std::string_view binary);
// The same for all entries, since it is not known which one a source will find. A process passes only once.
void check_pocl_cache(const std::string &folder);

}  // namespace gpuimg::opencl
