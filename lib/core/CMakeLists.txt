# Linked into the library, each module and the commands.
add_library(gpuimg_core STATIC
  error.cpp
  text_tree.cpp
  transpose.cpp
  usable_memory.cpp
  view.cpp)
target_include_directories(gpuimg_core PUBLIC ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
