pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy>=1.0)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
find_package(Threads REQUIRED)

set(kernels ${PROJECT_SOURCE_DIR}/kernels/cpu)
gpuimg_add_module(cpu
  backend.cpp
  canny.cpp
  denoise.cpp
  fft.cpp
  grid_solver.cpp
  grid_spectrum.cpp
  lines.cpp
  measure.cpp
  planner_lock.cpp
  power_spectrum.cpp
  processor.cpp
  real_gradients.cpp
  row_transform.cpp
  ${kernels}/bit_planes.cpp
  ${kernels}/hysteresis.cpp
  ${kernels}/int8_products.cpp
  ${kernels}/network.cpp
  ${kernels}/real_rows.cpp
  ${kernels}/run_labels.cpp
  ${kernels}/stencil.cpp
  ${kernels}/strips.cpp
  ${kernels}/thinning.cpp)
target_link_libraries(gpuimg_cpu PRIVATE PkgConfig::HIGHWAY PkgConfig::FFTW Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(gpuimg_cpu PRIVATE -fno-math-errno)
# Canny's and OCR's floats must round as on the GPUs, so no product may be fused with a sum.
set_source_files_properties(real_gradients.cpp ${kernels}/network.cpp ${kernels}/real_rows.cpp PROPERTIES
  COMPILE_OPTIONS "-ffp-contract=off;-fno-trapping-math")
