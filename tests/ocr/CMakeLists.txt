pkg_check_modules(LEPTONICA REQUIRED IMPORTED_TARGET lept)
pkg_get_variable(tesseract_prefix tesseract prefix)
find_program(TESSERACT_COMMAND tesseract HINTS ${tesseract_prefix}/bin)
find_program(TEXT2IMAGE_COMMAND text2image HINTS ${tesseract_prefix}/bin)
find_package(Threads REQUIRED)

foreach(topic analysis arguments display files ink isolation layout models ornament pages reading recognition scripts structure)
  gpuimg_add_test(ocr_${topic} ${topic}_test.cpp)
  target_include_directories(test_ocr_${topic} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(test_ocr_${topic} PRIVATE PkgConfig::LEPTONICA Threads::Threads ${CMAKE_DL_LIBS})
endforeach()
target_link_libraries(test_ocr_analysis PRIVATE gpuimg_ocr)
target_link_libraries(test_ocr_scripts PRIVATE gpuimg_ocr)
target_link_libraries(test_ocr_structure PRIVATE gpuimg_ocr)
target_compile_definitions(test_ocr_structure PRIVATE TABLE_PAGE="${PROJECT_SOURCE_DIR}/bindings/testdata/table.png")
target_compile_definitions(test_ocr_files PRIVATE
  TESSERACT_COMMAND="$<$<BOOL:${TESSERACT_COMMAND}>:${TESSERACT_COMMAND}>")
target_compile_definitions(test_ocr_recognition PRIVATE
  TEXT2IMAGE_COMMAND="$<$<BOOL:${TEXT2IMAGE_COMMAND}>:${TEXT2IMAGE_COMMAND}>")

add_subdirectory(network)
add_subdirectory(output)
