target_sources(gpuimg_ocr PRIVATE
  dashes.cpp
  legibility.cpp
  lists.cpp
  noise.cpp
  numbers.cpp
  punctuation.cpp
  scripts.cpp
  spaces.cpp)
