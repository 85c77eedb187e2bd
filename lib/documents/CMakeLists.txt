target_sources(gpuimg PRIVATE
  ../api/languages.cpp
  alto.cpp
  byte_sink.cpp
  characters.cpp
  hocr.cpp
  outputs.cpp
  page_writer.cpp
  text_format.cpp)
