#pragma once

// Every kernel of kernels/common, with the operation whose source holds it.
#define GPUIMG_KERNELS(X)   \
  X(measure, denoise)       \
  X(copy_alpha, denoise)    \
  X(load_planes, denoise)   \
  X(store_planes, denoise)  \
  X(fill_gain, denoise)     \
  X(apply_gain, denoise)    \
  X(stencil, denoise)       \
  X(find_gradients, canny)  \
  X(label_pixels_l1, canny) \
  X(label_pixels_l2, canny) \
  X(label_gradients, canny) \
  X(join_tiles, canny)      \
  X(write_edges, canny)

namespace gpuimg::gpu {

#define GPUIMG_KERNEL_ENUMERATOR(name, family) name,
enum class Kernel { GPUIMG_KERNELS(GPUIMG_KERNEL_ENUMERATOR) };
#undef GPUIMG_KERNEL_ENUMERATOR

}  // namespace gpuimg::gpu
