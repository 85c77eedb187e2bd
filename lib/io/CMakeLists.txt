find_package(JPEG REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(TIFF 4.1 REQUIRED)

target_sources(gpuimg PRIVATE
  ../api/files.cpp
  colour.cpp
  file_sink.cpp
  file_source.cpp
  format.cpp
  input_file.cpp
  jpeg.cpp
  narrowing.cpp
  orientation.cpp
  output_file.cpp
  png.cpp
  tiff_handle.cpp
  tiff_reader.cpp
  tiff_samples.cpp
  tiff_writer.cpp)
target_link_libraries(gpuimg PRIVATE JPEG::JPEG PNG::PNG TIFF::TIFF)
