find_package(JPEG REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(TIFF 4.1 REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET GLOBAL libdeflate libopenjp2>=2.3 libwebp pugixml)

add_library(gpuimg_io STATIC
  bilevel.cpp
  byte_sink.cpp
  colour.cpp
  file_list.cpp
  file_sink.cpp
  file_source.cpp
  folder_sink.cpp
  format.cpp
  inheritance.cpp
  narrowing.cpp
  no_data_pages.cpp
  formats/bmp.cpp
  formats/by_module.cpp
  formats/group4.cpp
  formats/group4_rows.cpp
  formats/jpeg.cpp
  formats/jpeg_segments.cpp
  formats/jpeg2000/packets.cpp
  formats/jpeg2000/reader.cpp
  formats/mrc/reader.cpp
  formats/mrc/writer.cpp
  formats/npy.cpp
  formats/png.cpp
  formats/png_bytes.cpp
  formats/png_chunks.cpp
  formats/pnm.cpp
  formats/raw_stack.cpp
  formats/tiff/blocks.cpp
  formats/tiff/colours.cpp
  formats/tiff/contents.cpp
  formats/tiff/deflate.cpp
  formats/tiff/directory.cpp
  formats/tiff/handle.cpp
  formats/tiff/losses.cpp
  formats/tiff/overwriter.cpp
  formats/tiff/page.cpp
  formats/tiff/page_tags.cpp
  formats/tiff/pyramid.cpp
  formats/tiff/reader.cpp
  formats/tiff/samples.cpp
  formats/tiff/tags.cpp
  formats/tiff/writer.cpp
  formats/webp.cpp
  metadata/exif_thumbnail.cpp
  metadata/imagej.cpp
  metadata/metadata.cpp
  metadata/ome.cpp
  metadata/orientation.cpp)
target_link_libraries(gpuimg_io PUBLIC gpuimg_files gpuimg_runtime PRIVATE JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::CODECS)

add_subdirectory(files)
add_subdirectory(formats/modules)
add_subdirectory(pdf)
