find_package(Threads REQUIRED)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)

add_library(test_device_memory STATIC device_memory.cpp)
target_link_libraries(test_device_memory PUBLIC test_support ${CMAKE_DL_LIBS})
if(TARGET gpuimg_opencl)
  find_package(OpenCL REQUIRED)
  target_link_libraries(test_device_memory PRIVATE OpenCL::OpenCL)
  target_compile_definitions(test_device_memory PRIVATE GPUIMG_TEST_OPENCL)
endif()

add_executable(test_harness
  canny_cases.cpp
  canny_option_cases.cpp
  denoise_cases.cpp
  main.cpp
  stream_cases.cpp
  target.cpp
  ../reference/canny.cpp
  ../reference/denoise.cpp)
target_link_libraries(test_harness PRIVATE test_support test_image test_device_memory PkgConfig::HIGHWAY Threads::Threads)
target_compile_options(test_harness PRIVATE -ffp-contract=off)
add_dependencies(test_harness gpuimg_modules)

function(gpuimg_add_harness_run name)
  add_test(NAME harness_${name} COMMAND ${ARGN})
  set_tests_properties(harness_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

gpuimg_add_harness_run(cpu test_harness cpu)
foreach(steps 1 2 3 4)
  gpuimg_add_harness_run(cpu_vectors_older_by_${steps} test_harness cpu --older-vectors ${steps} "*host memory*")
endforeach()
gpuimg_add_harness_run(cuda test_harness cuda)
