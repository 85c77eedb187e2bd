pkg_check_modules(QPDF REQUIRED IMPORTED_TARGET libqpdf>=10.6)

gpuimg_add_module(pdf
  backend.cpp
  content.cpp
  copy.cpp
  image.cpp
  objects.cpp)
target_link_libraries(gpuimg_pdf PRIVATE PkgConfig::QPDF)
# Keeps qpdf 11 from warning of its own old smart pointer.
target_compile_definitions(gpuimg_pdf PRIVATE POINTERHOLDER_TRANSITION=0)
