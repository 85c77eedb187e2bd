foreach(topic damaged heic hot_pixels memory output real_files round_trip tiff_kinds)
  gpuimg_add_test(io_${topic} ${topic}_test.cpp)
endforeach()
pkg_check_modules(HEIF REQUIRED IMPORTED_TARGET libheif)
target_link_libraries(test_io_heic PRIVATE PkgConfig::HEIF)
target_include_directories(test_io_hot_pixels PRIVATE ${PROJECT_SOURCE_DIR})
pkg_check_modules(LEPTONICA REQUIRED IMPORTED_TARGET lept)
target_link_libraries(test_io_hot_pixels PRIVATE PkgConfig::LEPTONICA)

find_package(TIFF REQUIRED)
gpuimg_add_test(io_group4 group4_test.cpp ${PROJECT_SOURCE_DIR}/lib/io/formats/group4_rows.cpp)
target_link_libraries(test_io_group4 PRIVATE gpuimg_core TIFF::TIFF)

add_test(NAME io_formats COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/formats/run.sh
  ${PROJECT_SOURCE_DIR}/build-venv/bin/python $<TARGET_FILE:gpuimg> $<TARGET_FILE:gpuimg_cli>)
set_tests_properties(io_formats PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
