add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/moved_prefix_test.sh ${PROJECT_BINARY_DIR})
set(environment
  CC=${CMAKE_C_COMPILER} CMAKE=${CMAKE_COMMAND} PKG_CONFIG=${PKG_CONFIG_EXECUTABLE}
  BINDIR=${CMAKE_INSTALL_BINDIR} LIBDIR=${CMAKE_INSTALL_LIBDIR}
  CMAKE_GENERATOR=${CMAKE_GENERATOR} "CFLAGS=${CMAKE_C_FLAGS}")
set_tests_properties(install PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)

# The test builds its own copy. This one is for the warnings and the linter.
add_executable(example_searchable ${PROJECT_SOURCE_DIR}/examples/c/searchable.c)
target_link_libraries(example_searchable PRIVATE gpuimg)
