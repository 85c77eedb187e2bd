#pragma once

#include "core/pages.hpp"
#include "denoise/settings.hpp"
#include "denoise/stack.hpp"
#include "runtime/choice/placement.hpp"

namespace gpuimg::vsnr {

void denoise(Context &context, const View &in, const View &out, const DenoiseSettings &settings,
             const CallSettings &call, Report &report);

void denoise(Context &context, const PageSource &source, PageSink &sink, DenoiseSettings settings,
             const CallSettings &call, Report &report);

// Reports what denoise() would settle for the whole of `input`, and the overlap that its blocks need.
void estimate_denoising(Context &context, const Stack &input, const DenoiseSettings &settings,
                        const CallSettings &call, Report &report);
void estimate_denoising(Context &context, const View &in, const DenoiseSettings &settings,
                        const CallSettings &call, Report &report);

}  // namespace gpuimg::vsnr
