cmake_minimum_required(VERSION 3.22)

file(STRINGS include/gpuimg.h version_lines REGEX "^#define GPUIMG_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts . version)
project(gpuimg VERSION ${version} DESCRIPTION "Stripe removal, Canny edges and OCR on CPU and GPU" LANGUAGES C CXX)

set(GPUIMG_WITH_CUDA AUTO CACHE STRING "Build the CUDA module: AUTO, ON or OFF")
set_property(CACHE GPUIMG_WITH_CUDA PROPERTY STRINGS AUTO ON OFF)
option(GPUIMG_BUILD_TESTS "Build the tests (needs CMocka)" OFF)
option(GPUIMG_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/build_settings.cmake)
include(cmake/modules.cmake)
find_package(PkgConfig REQUIRED)

add_subdirectory(lib)
add_subdirectory(cli)
add_subdirectory(pkgconfig)
add_subdirectory(samples)
if(GPUIMG_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
