# GPUIMG_QUICK_BUILD: less compiling for builds that only serve tests. Include it after all targets.
#
# The standard headers are parsed once. The commands and the code that only drives devices are not optimised, and
# the tests and file formats only lightly. Nor is anything optimised in a cross build, whose tests run under an
# emulator. Targets with compiler options of their own, which are the kernels and the references that must round
# exactly, stay as in a release.

set(standard_headers algorithm array atomic bit charconv chrono cmath condition_variable cstring deque filesystem fstream
  functional future list map memory mutex numbers numeric optional random set span sstream string string_view thread
  tuple unordered_map utility vector)
list(TRANSFORM standard_headers REPLACE ".+" "<\\0>")
get_directory_property(common_options COMPILE_OPTIONS)

function(gpuimg_list_targets variable folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    gpuimg_list_targets(below ${child})
    list(APPEND targets ${below})
  endforeach()
  set(${variable} ${targets} PARENT_SCOPE)
endfunction()

# A precompiled header serves only the kind of code and the optimisation that it was made with.
function(gpuimg_share_headers target level)
  get_target_property(type ${target} TYPE)
  string(COMPARE EQUAL ${type} EXECUTABLE is_program)
  set(holder standard_headers_${is_program}${level})
  if(NOT TARGET ${holder})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${holder}.cpp CONTENT "int main() { return 0; }\n")
    if(is_program)
      add_executable(${holder} EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/${holder}.cpp)
    else()
      add_library(${holder} STATIC EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/${holder}.cpp)
    endif()
    target_compile_options(${holder} PRIVATE ${level})
    target_precompile_headers(${holder} PRIVATE ${standard_headers})
  endif()
  target_precompile_headers(${target} REUSE_FROM ${holder})
  # Where it does not serve after all, GCC reads the headers themselves.
  set_target_properties(${target} PROPERTIES PCH_WARN_INVALID OFF)
endfunction()

function(gpuimg_hasten target)
  foreach(property TYPE SOURCES SOURCE_DIR COMPILE_OPTIONS CXX_VISIBILITY_PRESET)
    get_target_property(${property} ${target} ${property})
  endforeach()
  set(others ${SOURCES})
  list(FILTER others EXCLUDE REGEX "\\.cpp$")
  if(TYPE MATCHES "UTILITY|INTERFACE" OR others OR NOT COMPILE_OPTIONS STREQUAL common_options)
    return()
  endif()
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${SOURCE_DIR})
  set(level "")
  if(CMAKE_CROSSCOMPILING OR folder MATCHES "^(cli|lib/(api|runtime|backends/(cuda|opencl|gpu)))")
    set(level -O0)
  elseif(folder MATCHES "^(tests|samples|lib/io)")
    set(level -O1)
    # GCC sees too little at this level, and gives these warnings for sound code.
    foreach(warning array-bounds free-nonheap-object maybe-uninitialized restrict stringop-overflow stringop-overread)
      target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-error=${warning}>)
    endforeach()
  endif()
  target_compile_options(${target} PRIVATE ${level})
  # Clang, which script/sanitize and script/cross macos use, stops at a precompiled header of another visibility.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU OR
      ((CMAKE_CXX_FLAGS MATCHES -fsanitize OR CMAKE_CROSSCOMPILING) AND CXX_VISIBILITY_PRESET STREQUAL hidden))
    gpuimg_share_headers(${target} "${level}")
  endif()
endfunction()

gpuimg_list_targets(targets ${PROJECT_SOURCE_DIR})
foreach(target IN LISTS targets)
  gpuimg_hasten(${target})
endforeach()
