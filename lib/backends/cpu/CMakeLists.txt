pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
find_package(Threads REQUIRED)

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
  sample_rows.cpp
  workbench.cpp)
target_link_libraries(gpuimg_cpu PRIVATE gpuimg_cpu_kernels PkgConfig::FFTW Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(gpuimg_cpu PRIVATE -fno-math-errno)
# Canny's floats must round as on the GPUs, so no product may be fused with a sum.
set_source_files_properties(real_gradients.cpp PROPERTIES COMPILE_OPTIONS "-ffp-contract=off;-fno-trapping-math")
