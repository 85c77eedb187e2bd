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

# Sets `variable` to the text of these files, marked so that a build log names them.
function(gpuimg_read_kernels variable)
  set(text "")
  foreach(name kernels/opencl/prelude.cl lib/interface/kernel_parameters.h ${ARGN})
    set(path ${PROJECT_SOURCE_DIR}/${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} contents)
    string(APPEND text "#line 1 \"${name}\"\n${contents}")
  endforeach()
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

gpuimg_read_kernels(canny_source
  kernels/common/pixels.cl
  kernels/common/canny/tile_shape.h
  kernels/common/canny/tile_bits.cl
  kernels/common/canny/tile_labelling.cl
  kernels/common/canny/tile_joining.cl
  kernels/common/canny/thinning.cl
  kernels/common/canny/thinning_half.cl
  kernels/common/canny/gradients.cl
  kernels/common/canny/integer_tiles.cl)
gpuimg_read_kernels(real_canny_source
  kernels/common/pixels.cl
  kernels/common/samples.cl
  kernels/common/canny/tile_shape.h
  kernels/common/canny/tile_bits.cl
  kernels/common/canny/tile_labelling.cl
  kernels/common/canny/lattice.h
  kernels/common/canny/real_rules.cl
  kernels/common/canny/real_gradients.cl
  kernels/common/canny/blur.cl
  kernels/common/canny/real_tiles.cl)
gpuimg_read_kernels(ocr_source
  lib/interface/line_parameters.h
  kernels/common/ocr/lstm_shapes.h
  kernels/common/ocr/line_rules.h
  kernels/common/ocr/lstm_cell.cl
  kernels/common/ocr/strips.cl
  kernels/common/ocr/labels.cl
  kernels/opencl/lstm.cl)
gpuimg_read_kernels(denoise_source
  kernels/common/denoise/solver_parameters.h
  kernels/common/pixels.cl
  kernels/common/samples.cl
  kernels/common/denoise/measure.cl
  kernels/common/denoise/solver_rules.cl
  kernels/common/denoise/solver_planes.cl
  kernels/common/denoise/stencil.cl)
gpuimg_read_kernels(fused_denoise_source
  kernels/common/denoise/solver_parameters.h
  kernels/common/denoise/solver_rules.cl
  kernels/common/denoise/butterflies.cl
  kernels/common/denoise/line_fft.cl
  kernels/common/denoise/slab_stencil.cl
  kernels/common/denoise/fused_rows.cl
  kernels/common/denoise/fused_columns.cl
  kernels/common/denoise/recursive_columns.cl)
gpuimg_read_kernels(stripes_source
  lib/interface/stripe_parameters.h
  kernels/common/pixels.cl
  kernels/common/samples.cl
  kernels/common/stripes/threads.cl
  kernels/common/stripes/transfer.cl
  kernels/common/stripes/planes.cl
  kernels/common/stripes/objects.cl
  kernels/common/stripes/lines.cl
  kernels/common/stripes/shadows.cl)
gpuimg_read_kernels(complex_fft_source
  kernels/opencl/complex_fft.cl)
configure_file(sources.cpp.in sources.cpp @ONLY)

gpuimg_add_module(opencl
  api.cpp
  backend.cpp
  commands.cpp
  complex_fft.cpp
  devices.cpp
  diagnosis.cpp
  driver.cpp
  fft.cpp
  fft_check.cpp
  pocl_cache.cpp
  programs.cpp
  queue.cpp
  vkfft.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/sources.cpp)
target_include_directories(gpuimg_opencl SYSTEM PRIVATE ${VKFFT_INCLUDE_DIR})
target_link_libraries(gpuimg_opencl PRIVATE gpuimg_gpu OpenCL::OpenCL ${CMAKE_DL_LIBS})
# VkFFT is 30,000 lines that print source text, which is not worth optimising.
set_source_files_properties(vkfft.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-Og;-w;-fno-sanitize=float-cast-overflow")

if(CLFFT_FOUND)
  target_sources(gpuimg_opencl PRIVATE clfft.cpp)
  set_source_files_properties(fft.cpp PROPERTIES COMPILE_DEFINITIONS GPUIMG_HAS_CLFFT)
  target_link_libraries(gpuimg_opencl PRIVATE PkgConfig::CLFFT)
endif()
