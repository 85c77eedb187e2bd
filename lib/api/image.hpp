#pragma once

#include "core/view.hpp"

namespace gpuimg {

// Checks a caller's image; `name` is what messages call it.
View read_image(const gpuimg_image *image, const char *name);

// As read_image, and refuses device memory.
View read_host_image(const gpuimg_image *image, const char *name);

// The size and format of a caller's image, whose data and strides are not used.
View read_shape(const gpuimg_image *image, const char *name);

void write_image(const View &view, gpuimg_image *image, size_t struct_size);

// Whether two views in one kind of memory may share a byte.
bool overlap(const View &a, const View &b);

// `out` must have the size of `in`, live in the same kind of memory, and be `in` or apart from it.
void check_output(const View &in, const View &out);

}  // namespace gpuimg
