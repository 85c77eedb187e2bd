target_sources(gpuimg_ocr PRIVATE
  legibility.cpp
  lists.cpp
  lone_cells.cpp
  noise.cpp
  numbers.cpp
  punctuation.cpp
  scripts.cpp
  spaces.cpp)
