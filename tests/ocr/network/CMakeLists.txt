pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)

add_executable(test_ocr_network network_test.cpp reference.cpp ${PROJECT_SOURCE_DIR}/lib/runtime/choice/trial_lines.cpp)
target_link_libraries(test_ocr_network PRIVATE test_support gpuimg_core PkgConfig::HIGHWAY ${CMAKE_DL_LIBS})
target_compile_options(test_ocr_network PRIVATE -ffp-contract=off)
add_dependencies(test_ocr_network gpuimg_modules)

function(gpuimg_add_network_run name)
  add_test(NAME ocr_network_${name} COMMAND test_ocr_network ${ARGN})
  set_tests_properties(ocr_network_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

gpuimg_add_network_run(cpu cpu)
foreach(steps 1 2 3 4)
  gpuimg_add_network_run(cpu_vectors_older_by_${steps} cpu --older-vectors ${steps})
endforeach()
gpuimg_add_network_run(cuda cuda)
