add_subdirectory(formula)
add_subdirectory(install)

add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh)
