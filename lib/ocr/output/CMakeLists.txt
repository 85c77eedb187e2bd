find_package(ZLIB REQUIRED)

target_sources(gpuimg PRIVATE
  ../api/languages.cpp
  alto.cpp
  blank_font.cpp
  byte_sink.cpp
  characters.cpp
  embedded_image.cpp
  hocr.cpp
  outputs.cpp
  page_writer.cpp
  pdf_objects.cpp
  searchable_pdf.cpp
  text_format.cpp
  text_layer.cpp)
target_link_libraries(gpuimg PRIVATE ZLIB::ZLIB)
