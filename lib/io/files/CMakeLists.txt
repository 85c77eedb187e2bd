# Linked into the library and into the commands, so that both write files in one way.
add_library(gpuimg_files STATIC
  child_process.cpp
  input_file.cpp
  output_file.cpp
  parallel_write.cpp
  pipe_input.cpp)
target_link_libraries(gpuimg_files PUBLIC gpuimg_core)
