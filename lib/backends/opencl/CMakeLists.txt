if(NOT GPUIMG_WITH_OPENCL)
  return()
endif()

find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND)
  gpuimg_skip_module(GPUIMG_WITH_OPENCL "no OpenCL headers and loader (ocl-icd-opencl-dev) were found")
  return()
endif()
find_path(VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkFFT VkFFT DOC "The folder that holds vkFFT.h")
if(NOT VKFFT_INCLUDE_DIR)
  gpuimg_skip_module(GPUIMG_WITH_OPENCL "VkFFT (libvkfft-dev, or set VKFFT_INCLUDE_DIR) was not found")
  return()
endif()
pkg_check_modules(CLFFT QUIET IMPORTED_TARGET clFFT)

# Sets `variable` to the text of these files of kernels/, marked so that a build log names them.
function(gpuimg_read_kernels variable)
  set(text "")
  foreach(name opencl/prelude.cl common/parameters.h ${ARGN})
    set(path ${PROJECT_SOURCE_DIR}/kernels/${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} contents)
    string(APPEND text "#line 1 \"${name}\"\n${contents}")
  endforeach()
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

gpuimg_read_kernels(canny_source common/pixels.cl common/thinning.cl common/thinning_half.cl common/gradients.cl
  common/union_find.cl common/tile_labelling.cl common/tile_joining.cl)
gpuimg_read_kernels(real_canny_source common/pixels.cl common/samples.cl common/real_rules.h common/real_gradients.cl)
gpuimg_read_kernels(ocr_source common/line_parameters.h common/lstm_shapes.h common/line_rules.h common/lstm_cell.cl
  common/strips.cl common/labels.cl opencl/lstm.cl)
gpuimg_read_kernels(denoise_source common/solver_parameters.h common/pixels.cl common/samples.cl common/measure.cl
  common/solver_rules.cl common/solver_planes.cl common/stencil.cl)
gpuimg_read_kernels(fused_denoise_source common/solver_parameters.h common/solver_rules.cl common/butterflies.cl
  common/line_fft.cl common/slab_stencil.cl common/fused_rows.cl common/fused_columns.cl common/recursive_columns.cl)
gpuimg_read_kernels(complex_fft_source opencl/complex_fft.cl)
configure_file(sources.cpp.in sources.cpp @ONLY)

gpuimg_add_module(opencl
  api.cpp
  backend.cpp
  complex_fft.cpp
  devices.cpp
  diagnosis.cpp
  driver.cpp
  fft.cpp
  fft_check.cpp
  programs.cpp
  queue.cpp
  vkfft.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/sources.cpp)
target_include_directories(gpuimg_opencl SYSTEM PRIVATE ${VKFFT_INCLUDE_DIR})
target_link_libraries(gpuimg_opencl PRIVATE gpuimg_gpu OpenCL::OpenCL ${CMAKE_DL_LIBS})
# VkFFT is 30,000 lines that print source text, which is not worth optimising.
set_source_files_properties(vkfft.cpp PROPERTIES COMPILE_OPTIONS "-Og;-w;-fno-sanitize=float-cast-overflow")

if(CLFFT_FOUND)
  target_sources(gpuimg_opencl PRIVATE clfft.cpp)
  set_source_files_properties(fft.cpp PROPERTIES COMPILE_DEFINITIONS GPUIMG_HAS_CLFFT)
  target_link_libraries(gpuimg_opencl PRIVATE PkgConfig::CLFFT)
endif()
