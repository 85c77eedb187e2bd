target_sources(gpuimg_ocr PRIVATE
  alto.cpp
  characters.cpp
  embedded_image.cpp
  hocr.cpp
  outputs.cpp
  page_writer.cpp
  searchable_pdf.cpp
  text_format.cpp
  text_layer.cpp)
