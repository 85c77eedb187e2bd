find_package(ZLIB REQUIRED)

target_sources(gpuimg_io PRIVATE
  blank_font.cpp
  drawing.cpp
  image.cpp
  object_writer.cpp
  poppler.cpp
  raster.cpp
  reader.cpp)
target_link_libraries(gpuimg_io PRIVATE ZLIB::ZLIB)

add_subdirectory(module)
