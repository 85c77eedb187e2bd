add_test(NAME abi_baseline COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/baseline_test.sh)
set_tests_properties(abi_baseline PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT CC=${CMAKE_C_COMPILER})

add_executable(test_abi_older_program older_program.c)
target_link_libraries(test_abi_older_program PRIVATE gpuimg)
add_dependencies(test_abi_older_program gpuimg_modules)
add_test(NAME abi_older_program COMMAND test_abi_older_program)

foreach(form "c;c99" "c++;c++98" "c++;c++20")
  list(GET form 0 language)
  list(GET form 1 standard)
  add_test(NAME abi_header_as_${standard} COMMAND ${CMAKE_C_COMPILER} -x ${language} -std=${standard} -fsyntax-only
    -pedantic-errors -Wall -Wextra -Wpadded -Werror ${PROJECT_SOURCE_DIR}/include/gpuimg.h)
endforeach()
