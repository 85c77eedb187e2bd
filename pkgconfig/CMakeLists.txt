include(CMakePackageConfigHelpers)

# Both descriptions find the prefix from their own place, so that it can be moved.
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_prefix ${pc_dir} ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH prefix_to_lib ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(gpuimg.pc.in gpuimg.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpuimg.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gpuimg)
configure_package_config_file(gpuimg-config.cmake.in gpuimg-config.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(gpuimg-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT gpuimg NAMESPACE gpuimg:: FILE gpuimg-targets.cmake DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpuimg-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/gpuimg-config-version.cmake DESTINATION ${package_dir})
