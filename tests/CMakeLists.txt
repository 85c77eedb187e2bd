pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support INTERFACE gpuimg PkgConfig::CMOCKA)

add_library(test_image STATIC support/test_image.cpp)
target_link_libraries(test_image PUBLIC test_support)

# A CMocka program, test_NAME, that uses only the C ABI. It exits with 77 when it had nothing to run on.
function(gpuimg_add_test name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE test_support)
  add_dependencies(test_${name} gpuimg_modules)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

add_subdirectory(api)
add_subdirectory(cli)
add_subdirectory(documents)
add_subdirectory(formula)
add_subdirectory(harness)
add_subdirectory(lines)
add_subdirectory(opencl)
add_subdirectory(io)
add_subdirectory(ocr)
add_subdirectory(runtime)
add_subdirectory(install)
