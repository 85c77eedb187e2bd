pkg_check_modules(TESSERACT REQUIRED IMPORTED_TARGET tesseract>=4.1 lept>=1.79)
find_package(Threads REQUIRED)

gpuimg_add_module(tesseract
  backend.cpp
  engine.cpp
  global_variables.cpp
  language_files.cpp
  page_pix.cpp
  page_text.cpp
  variables.cpp)
target_link_libraries(gpuimg_tesseract PRIVATE gpuimg_traineddata PkgConfig::TESSERACT Threads::Threads ${CMAKE_DL_LIBS})
