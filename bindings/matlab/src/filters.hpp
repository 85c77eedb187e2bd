// Filters as the structs that gpuimg_gabor, gpuimg_gabor3 and gpuimg_dirac make.
#pragma once

#include "values.hpp"

namespace matlab {

std::vector<gpuimg_filter> filters_of(const Value &structs);
mxArray *make_filters(const std::vector<gpuimg_filter> &filters);

}  // namespace matlab
