// Column-major arrays as the library's views. No sample is copied on the way in.
#pragma once

#include "values.hpp"

namespace matlab {

struct Shape {
  std::string axes;  // a letter for each dimension: y, x, c for channels, z for slices
  std::vector<mwSize> sizes;

  // 1 for an axis that it lacks.
  int64_t along(char axis) const;
  Shape without(char axis) const;
};

// Without `axes`, a third dimension holds channels if it is at most 4 long or a fourth follows, else slices.
Shape shape_from(std::vector<mwSize> sizes, const char *axes);
Shape shape_of(const Value &array, const char *axes);

// For a class's name, such as 'single'.
mxClassID class_named(const Value &name, mxClassID fallback);

gpuimg_image describe(void *samples, mxClassID type, const Shape &shape);
gpuimg_image view_of(const Value &array, const Shape &shape);
// An image to read or to store: the last of 2 or 4 channels is opacity unless `alpha` says otherwise.
gpuimg_image page_of(const Value &array, const char *axes, const Value &alpha);

// Uninitialised.
mxArray *make_array(const Shape &shape, mxClassID type);
// A copy, as 'yxc'.
mxArray *make_page(const gpuimg_image &page);

// Both are in host memory, and alike in size and type.
void copy_samples(const gpuimg_image &from, const gpuimg_image &to);

}  // namespace matlab
