target_sources(gpuimg_ocr PRIVATE
  alphabet.cpp
  language.cpp
  lexicon.cpp
  network_import.cpp
  page_text.cpp
  search.cpp
  strip.cpp)
