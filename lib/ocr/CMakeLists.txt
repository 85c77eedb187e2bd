target_sources(gpuimg PRIVATE
  document.cpp
  engines.cpp
  ocr.cpp
  page_image.cpp
  page_range.cpp
  ../api/document.cpp
  ../api/ocr.cpp)
