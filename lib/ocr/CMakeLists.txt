target_sources(gpuimg PRIVATE
  document.cpp
  engines.cpp
  fast_page.cpp
  ocr.cpp
  page_image.cpp
  page_range.cpp
  pipeline.cpp
  proofreading.cpp
  ../api/document.cpp
  ../api/ocr.cpp)
