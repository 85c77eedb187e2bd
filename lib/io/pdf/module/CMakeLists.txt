pkg_check_modules(QPDF REQUIRED IMPORTED_TARGET libqpdf>=10.6)
pkg_check_modules(PDF_XML REQUIRED IMPORTED_TARGET pugixml)

gpuimg_add_module(pdf
  annotations.cpp
  backend.cpp
  cipher.cpp
  conformance.cpp
  content.cpp
  copier.cpp
  copy.cpp
  encodings.cpp
  examined_pages.cpp
  excerpt.cpp
  font.cpp
  image.cpp
  merge.cpp
  merged_copy.cpp
  objects.cpp
  page_editor.cpp
  shapes.cpp
  standard_fonts.cpp
  tags.cpp
  text_runs.cpp
  to_unicode.cpp
  tokens.cpp
  traits.cpp
  visibility.cpp)
target_link_libraries(gpuimg_pdf PRIVATE PkgConfig::QPDF PkgConfig::PDF_XML)
# Keeps qpdf 11 from warning of its own old smart pointer.
target_compile_definitions(gpuimg_pdf PRIVATE POINTERHOLDER_TRANSITION=0)
