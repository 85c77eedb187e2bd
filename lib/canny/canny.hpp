#pragma once

#include "canny/job.hpp"
#include "core/pages.hpp"
#include "runtime/choice/placement.hpp"

namespace gpuimg {

void canny(Context &context, const View &in, const View &out, const CannySettings &settings,
           const CallSettings &call, Report &report);

void canny(Context &context, const PageSource &source, PageSink &sink, const CannySettings &settings,
           const CallSettings &call, Report &report);

}  // namespace gpuimg
