find_package(Iconv REQUIRED)

# Linked into the library and into the commands, so that both read text and write files in one way.
add_library(gpuimg_files STATIC
  child_process.cpp
  file_access.cpp
  input_file.cpp
  output_file.cpp
  pipe_input.cpp
  text_file.cpp)
target_link_libraries(gpuimg_files PUBLIC gpuimg_core PRIVATE Iconv::Iconv)
