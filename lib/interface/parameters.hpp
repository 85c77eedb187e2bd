// The kernels' parameters, as the host sees them.
#pragma once

#include "core/view.hpp"

namespace gpuimg {

using i32 = int32_t;
using u32 = uint32_t;
using i64 = int64_t;

#include "interface/kernel_parameters.h"

static_assert(int{SAMPLE_U8} == GPUIMG_U8 && int{SAMPLE_F64} == GPUIMG_F64 && int{SAMPLE_I32} == GPUIMG_I32);

// The most threads in a GPU launch, and elements in a buffer: kernels count in 32 bits.
constexpr int64_t kMaxElements = INT32_MAX;

inline Strided strided(const View &view) {
  return {view.offset,
          view.channel_stride,
          view.x_stride,
          view.y_stride,
          view.z_stride,
          static_cast<i32>(view.width),
          static_cast<i32>(view.height),
          static_cast<i32>(view.colour_channels()),
          static_cast<i32>(view.type)};
}

}  // namespace gpuimg
