if(NOT GPUIMG_WITH_CUDA)
  return()
endif()

find_package(CUDAToolkit 11.8 QUIET)
if(NOT CUDAToolkit_FOUND OR NOT TARGET CUDA::cufft)
  gpuimg_skip_module(GPUIMG_WITH_CUDA "no CUDA toolkit (11.8 or later, with cuFFT) was found")
  return()
endif()
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "The CUDA compiler")
endif()
# Code for sm_80 also runs on sm_86 and sm_89, but not on Jetson Orin's sm_87; the driver compiles the PTX for later cards.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 87-real 90)
endif()
enable_language(CUDA)

gpuimg_add_module(cuda
  backend.cpp
  driver.cpp
  fft.cpp
  graph.cpp
  queue.cpp
  ${PROJECT_SOURCE_DIR}/kernels/cuda/fused_kernels.cu
  ${PROJECT_SOURCE_DIR}/kernels/cuda/kernel_table.cu
  ${PROJECT_SOURCE_DIR}/kernels/cuda/line_kernels.cu
  ${PROJECT_SOURCE_DIR}/kernels/cuda/stripe_kernels.cu)
set_target_properties(gpuimg_cuda PROPERTIES CUDA_STANDARD 17 CUDA_RUNTIME_LIBRARY Static)
target_link_libraries(gpuimg_cuda PRIVATE gpuimg_gpu CUDA::cudart_static CUDA::cufft ${CMAKE_DL_LIBS})
if(GPUIMG_WERROR)
  target_compile_options(gpuimg_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
endif()
