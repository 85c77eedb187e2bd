# The library looks for the tuned networks in this folder beside itself, in the build tree too.
file(GLOB networks CONFIGURE_DEPENDS *.lstm)
foreach(network ${networks})
  cmake_path(GET network FILENAME name)
  configure_file(${network} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/gpuimg-networks/${name} COPYONLY)
endforeach()
install(FILES ${networks} NOTICE DESTINATION ${CMAKE_INSTALL_LIBDIR}/gpuimg-networks)
