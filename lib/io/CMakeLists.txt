find_package(JPEG REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(TIFF 4.1 REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET GLOBAL libdeflate libopenjp2>=2.3 libwebp)

target_sources(gpuimg PRIVATE
  ../api/files.cpp
  bilevel.cpp
  bmp.cpp
  child_process.cpp
  colour.cpp
  file_list.cpp
  file_sink.cpp
  file_source.cpp
  folder_sink.cpp
  format.cpp
  group4.cpp
  group4_rows.cpp
  imagej.cpp
  input_file.cpp
  jpeg.cpp
  jpeg2000.cpp
  metadata.cpp
  mrc_reader.cpp
  mrc_writer.cpp
  narrowing.cpp
  npy.cpp
  ome.cpp
  orientation.cpp
  output_file.cpp
  parallel_write.cpp
  pdf.cpp
  pdf_image.cpp
  pdf_raster.cpp
  pipe_input.cpp
  png.cpp
  pnm.cpp
  raw_stack.cpp
  tiff_colours.cpp
  tiff_deflate.cpp
  tiff_directory.cpp
  tiff_handle.cpp
  tiff_reader.cpp
  tiff_samples.cpp
  tiff_writer.cpp
  webp.cpp)
target_link_libraries(gpuimg PRIVATE JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::CODECS)
