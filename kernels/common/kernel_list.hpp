#pragma once

#include "interface/stripe_kernels.hpp"

// Every kernel of kernels/common, with the Program that holds it.
#define GPUIMG_KERNELS(X)             \
  X(measure, denoise)                 \
  X(copy_channel, denoise)            \
  X(load_planes, denoise)             \
  X(store_planes, denoise)            \
  X(spread_ridge, denoise)            \
  X(fill_gain, denoise)               \
  X(apply_gain, denoise)              \
  X(clear_buffer, denoise)            \
  X(sum_changes, denoise)             \
  X(plane_stencil, denoise)           \
  X(volume_stencil, denoise)          \
  X(find_gradients, canny)            \
  X(take_gradients, canny)            \
  X(thin_gradients, canny)            \
  X(label_pixels_l1, canny)           \
  X(label_pixels_l2, canny)           \
  X(label_classes, canny)             \
  X(join_tiles, canny)                \
  X(write_edges, canny)               \
  X(write_edge_bits, canny)           \
  X(take_samples, real_canny)         \
  X(blur_reals, real_canny)           \
  X(blur_pixels, real_canny)          \
  X(blur_half_blurred, real_canny)    \
  X(label_reals, real_canny)          \
  X(label_blurred_reals, real_canny)  \
  X(label_blurred_pixels, real_canny) \
  X(find_real_gradients, real_canny)  \
  X(take_real_gradients, real_canny)  \
  X(thin_real_gradients, real_canny)  \
  X(sample_magnitudes, real_canny)

// The solver's steps with transforms of their own.
#define GPUIMG_FUSED_KERNELS(X)     \
  X(fill_fused_gain, fused_denoise) \
  X(fill_decays, fused_denoise)     \
  X(fused_rows, fused_denoise)      \
  X(fused_columns, fused_denoise)   \
  X(recursive_columns, fused_denoise)

// Those that read lines of text. CUDA and OpenCL each have a run_lstm of their own.
#define GPUIMG_LINE_KERNELS(X) \
  X(scale_strips, ocr)         \
  X(find_features, ocr)        \
  X(run_lstm, ocr)             \
  X(pick_labels, ocr)

#define GPUIMG_WORKBENCH_KERNELS(X) GPUIMG_STRIPE_KERNELS(X) X(load_plane, stripes) X(store_plane, stripes)

#define GPUIMG_ALL_KERNELS(X) \
  GPUIMG_KERNELS(X) GPUIMG_FUSED_KERNELS(X) GPUIMG_LINE_KERNELS(X) GPUIMG_WORKBENCH_KERNELS(X)

namespace gpuimg::gpu {

// Kernels that a driver which compiles at run time builds together.
enum class Program { denoise, fused_denoise, canny, real_canny, ocr, stripes };

#define GPUIMG_KERNEL_ENUMERATOR(name, program) name,
enum class Kernel { GPUIMG_ALL_KERNELS(GPUIMG_KERNEL_ENUMERATOR) };
#undef GPUIMG_KERNEL_ENUMERATOR

}  // namespace gpuimg::gpu
