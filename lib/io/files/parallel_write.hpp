#pragma once

#include "core/workers.hpp"
#include "io/files/descriptor.hpp"

namespace gpuimg {

// As write_fully, for many bytes that extend a file that nobody else has open.
bool write_in_parallel(const Descriptor &file, int64_t offset, const void *bytes, int64_t count,
                       Workers &workers);

}  // namespace gpuimg
