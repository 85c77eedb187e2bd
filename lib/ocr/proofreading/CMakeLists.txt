target_sources(gpuimg_ocr PRIVATE
  legibility.cpp
  noise.cpp
  numbers.cpp
  punctuation.cpp
  spaces.cpp)
