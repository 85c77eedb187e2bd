add_library(gpuimg_ocr STATIC
  card_order.cpp
  cross_text.cpp
  document.cpp
  engines.cpp
  fast_page.cpp
  fast_settings.cpp
  leading_numbers.cpp
  leftover_rules.cpp
  line_account.cpp
  line_batches.cpp
  line_order.cpp
  line_queue.cpp
  line_reading.cpp
  ocr.cpp
  page_image.cpp
  page_range.cpp
  page_turns.cpp
  pipeline.cpp
  read_to_outputs.cpp
  second_attempt.cpp
  second_opinion.cpp)
target_link_libraries(gpuimg_ocr PUBLIC gpuimg_io gpuimg_traineddata PRIVATE PkgConfig::CODECS)

# Where Debian's Tesseract keeps its languages. To ask Tesseract means loading 40 libraries.
pkg_get_variable(tesseract_prefix tesseract prefix)
file(GLOB tessdata "${tesseract_prefix}/share/tesseract-ocr/*/tessdata")
list(LENGTH tessdata count)
if(NOT count EQUAL 1)
  set(tessdata "")
endif()
set_source_files_properties(engines.cpp PROPERTIES COMPILE_DEFINITIONS GPUIMG_TESSDATA="${tessdata}")

add_subdirectory(layout)
add_subdirectory(proofreading)
add_subdirectory(recognition)
add_subdirectory(structure)
add_subdirectory(output)
add_subdirectory(pdf)
