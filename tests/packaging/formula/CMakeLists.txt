add_test(NAME formula_version COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/version_test.sh ${PROJECT_VERSION})
set_tests_properties(formula_version PROPERTIES SKIP_RETURN_CODE 77)

# The formula's `test do`, on an installation of this build.
set(root ${CMAKE_CURRENT_BINARY_DIR}/root)
add_test(NAME formula_install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR})
add_test(NAME formula_uninstall COMMAND ${CMAKE_COMMAND} -E rm -rf ${root})
add_test(NAME formula COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_installation.sh
  ${root}${CMAKE_INSTALL_FULL_BINDIR} ${root}${CMAKE_INSTALL_FULL_LIBDIR}
  $<$<TARGET_EXISTS:gpuimg_cuda>:cuda> $<$<TARGET_EXISTS:gpuimg_opencl>:opencl>)

set(environment CC=${CMAKE_C_COMPILER} PKG_CONFIG=${PKG_CONFIG_EXECUTABLE} "CFLAGS=${CMAKE_C_FLAGS}")
set_tests_properties(formula_install PROPERTIES FIXTURES_SETUP formula ENVIRONMENT DESTDIR=${root})
set_tests_properties(formula_uninstall PROPERTIES FIXTURES_CLEANUP formula)
set_tests_properties(formula PROPERTIES FIXTURES_REQUIRED formula ENVIRONMENT "${environment}" TIMEOUT 600)

# Not run, but built so that the warnings and the linter see it.
add_executable(three_calls three_calls.c)
target_link_libraries(three_calls PRIVATE gpuimg)
