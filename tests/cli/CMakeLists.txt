find_package(nlohmann_json 3.9 REQUIRED)
pkg_check_modules(LEPTONICA REQUIRED IMPORTED_TARGET lept)

foreach(topic images ocr outputs usage video)
  gpuimg_add_test(cli_${topic} ${topic}_test.cpp)
  target_compile_definitions(test_cli_${topic} PRIVATE GPUIMG_COMMAND="$<TARGET_FILE:gpuimg_cli>")
  target_link_libraries(test_cli_${topic} PRIVATE nlohmann_json::nlohmann_json)
  add_dependencies(test_cli_${topic} gpuimg_cli)
endforeach()
target_compile_definitions(test_cli_usage PRIVATE MANUAL_PAGE="${PROJECT_SOURCE_DIR}/docs/cli.md")
foreach(topic ocr outputs)
  target_include_directories(test_cli_${topic} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(test_cli_${topic} PRIVATE PkgConfig::LEPTONICA)
endforeach()
target_compile_definitions(test_cli_outputs PRIVATE GPUIMG_TESSERACT="$<TARGET_FILE:gpuimg_tesseract_cli>")
add_dependencies(test_cli_outputs gpuimg_tesseract_cli)

add_test(NAME cli_slurm_array
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/slurm_array_test.sh $<TARGET_FILE:gpuimg_cli> ${PROJECT_SOURCE_DIR})
