# Adds libgpuimg_NAME.so, which is installed beside the library and loaded by it at run time.
function(gpuimg_add_module name)
  add_library(gpuimg_${name} MODULE ${ARGN})
  set_target_properties(gpuimg_${name} PROPERTIES PREFIX lib SUFFIX .so)
  target_link_libraries(gpuimg_${name} PRIVATE gpuimg_interface)
  gpuimg_restrict_exports(gpuimg_${name})
  add_dependencies(gpuimg_modules gpuimg_${name})
  # A package of its own keeps the others free of NVIDIA's libraries.
  if(name STREQUAL cuda)
    set(component COMPONENT cuda)
  endif()
  install(TARGETS gpuimg_${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} ${component})
endfunction()

add_custom_target(gpuimg_modules)

# Reports that an optional module cannot be built: an error if its option is ON, a notice if AUTO.
function(gpuimg_skip_module option missing)
  string(TOUPPER "${${option}}" wish)
  if(wish STREQUAL "AUTO")
    message(STATUS "${option} is AUTO and ${missing}: building without that module")
  else()
    message(FATAL_ERROR "${option} is ${${option}}, but ${missing}. Install it, or set ${option} to AUTO or OFF.")
  endif()
endfunction()
