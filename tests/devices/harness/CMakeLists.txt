find_package(Threads REQUIRED)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)

add_executable(test_harness main.cpp stream_cases.cpp target.cpp)
target_link_libraries(test_harness PRIVATE
  test_canny_cases test_denoise_cases test_device_memory PkgConfig::HIGHWAY Threads::Threads)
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
