pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy>=1.0)

add_library(gpuimg_cpu_kernels STATIC
  canny/bit_planes.cpp
  canny/fixed_blur.cpp
  canny/grey_thinning.cpp
  canny/hysteresis.cpp
  canny/real_blur.cpp
  canny/real_rows.cpp
  canny/run_labels.cpp
  canny/thinning.cpp
  denoise/stencil.cpp
  denoise/stripes.cpp
  ocr/int8_products.cpp
  ocr/network.cpp
  ocr/strips.cpp)
target_link_libraries(gpuimg_cpu_kernels PUBLIC gpuimg_interface PkgConfig::HIGHWAY)
target_compile_options(gpuimg_cpu_kernels PRIVATE -fno-math-errno)
# Canny's and OCR's floats must round as on the GPUs, so no product may be fused with a sum.
set_source_files_properties(canny/real_blur.cpp canny/real_rows.cpp ocr/network.cpp PROPERTIES
  COMPILE_OPTIONS "-ffp-contract=off;-fno-trapping-math")
