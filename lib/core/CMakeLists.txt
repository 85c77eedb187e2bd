# Linked into the library, each module and the commands.
pkg_check_modules(UTF8PROC REQUIRED libutf8proc)
add_library(gpuimg_core STATIC
  error.cpp
  text_tree.cpp
  transpose.cpp
  usable_memory.cpp
  view.cpp)
target_include_directories(gpuimg_core PUBLIC ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(gpuimg_core SYSTEM PUBLIC ${UTF8PROC_INCLUDE_DIRS})
target_link_libraries(gpuimg_core PUBLIC ${UTF8PROC_LINK_LIBRARIES})
