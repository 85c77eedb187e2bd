pkg_check_modules(OUTPUT_BIDI REQUIRED IMPORTED_TARGET GLOBAL fribidi>=1.0)

target_sources(gpuimg_ocr PRIVATE
  alto.cpp
  bare_photo.cpp
  characters.cpp
  embedded_image.cpp
  hocr.cpp
  json.cpp
  languages.cpp
  markdown.cpp
  outputs.cpp
  page_writer.cpp
  page_xml.cpp
  pdf_plan.cpp
  preview.cpp
  searchable_pdf.cpp
  text_format.cpp
  text_layer.cpp)
target_link_libraries(gpuimg_ocr PRIVATE PkgConfig::OUTPUT_BIDI)
