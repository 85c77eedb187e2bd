// Filters as the structs that gpuimg_gabor, gpuimg_gabor3, gpuimg_dirac and gpuimg_treatment make.
#pragma once

#include "values.hpp"

namespace matlab {

std::vector<gpuimg_filter> filters_of(const Value &structs);

struct ReportedFilter {
  gpuimg_filter filter;
  std::string treatment;  // its text, if it is one
};

std::vector<ReportedFilter> filters_of(const gpuimg_report *report);
mxArray *make_filters(const std::vector<ReportedFilter> &filters);

}  // namespace matlab
