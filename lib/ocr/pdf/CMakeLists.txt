pkg_check_modules(OWN_TEXT_XML REQUIRED IMPORTED_TARGET GLOBAL pugixml)

target_sources(gpuimg_ocr PRIVATE
  glyph_text.cpp
  own_text.cpp
  page_artwork.cpp
  page_loader.cpp
  page_words.cpp
  pdf_pages.cpp
  placed_text.cpp
  shown_words.cpp)
target_link_libraries(gpuimg_ocr PRIVATE PkgConfig::OWN_TEXT_XML)
