#pragma once

#include "core/pages.hpp"
#include "denoise/settings.hpp"
#include "runtime/placement.hpp"

namespace gpuimg {

void denoise(Context &context, const View &in, const View &out, const DenoiseSettings &settings,
             const CallSettings &call, Report &report);

void denoise(Context &context, const PageSource &source, PageSink &sink, const DenoiseSettings &settings,
             const CallSettings &call, Report &report);

}  // namespace gpuimg
