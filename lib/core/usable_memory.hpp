#pragma once

#include <cstdint>

namespace gpuimg {

// The machine's bytes of memory, or fewer if a container, a batch system or ulimit allows this process fewer.
int64_t usable_memory();

}  // namespace gpuimg
