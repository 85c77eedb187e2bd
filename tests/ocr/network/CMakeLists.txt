pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)

add_executable(test_lines lines_test.cpp ../reference/network.cpp ${PROJECT_SOURCE_DIR}/lib/runtime/trial_lines.cpp)
target_link_libraries(test_lines PRIVATE test_support gpuimg_core PkgConfig::HIGHWAY ${CMAKE_DL_LIBS})
target_compile_options(test_lines PRIVATE -ffp-contract=off)
add_dependencies(test_lines gpuimg_modules)

function(gpuimg_add_lines_run name)
  add_test(NAME lines_${name} COMMAND test_lines ${ARGN})
  set_tests_properties(lines_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

gpuimg_add_lines_run(cpu cpu)
foreach(steps 1 2 3 4)
  gpuimg_add_lines_run(cpu_vectors_older_by_${steps} cpu --older-vectors ${steps})
endforeach()
gpuimg_add_lines_run(cuda cuda)
