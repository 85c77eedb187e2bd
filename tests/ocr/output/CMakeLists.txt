pkg_check_modules(LEPTONICA REQUIRED IMPORTED_TARGET lept)

gpuimg_add_test(ocr_outputs outputs_test.cpp)
target_include_directories(test_ocr_outputs PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(test_ocr_outputs PRIVATE PkgConfig::LEPTONICA)

# These need the Python packages that script/setup installs.
set(python ${PROJECT_SOURCE_DIR}/build-venv/bin/python)
foreach(topic clients languages columns pdf pdf_text pdf_pictures pdf_hidden pdf_glyphs pdf_documents structure tables flow)
  add_test(NAME ocr_output_${topic} COMMAND sh -c
    "\"$0\" -c 'import pytesseract' || exit 77; exec \"$0\" -B -m pytest -q -rs -p no:cacheprovider \"$1\""
    ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_tests_properties(ocr_output_${topic} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
    ENVIRONMENT GPUIMG_PROGRAMS=$<TARGET_FILE_DIR:gpuimg_cli>)
endforeach()
