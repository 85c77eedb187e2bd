foreach(topic damaged output real_files round_trip tiff_kinds)
  gpuimg_add_test(io_${topic} ${topic}_test.cpp)
endforeach()

find_package(TIFF REQUIRED)
gpuimg_add_test(io_group4 group4_test.cpp ${PROJECT_SOURCE_DIR}/lib/io/group4_rows.cpp)
target_link_libraries(test_io_group4 PRIVATE gpuimg_core TIFF::TIFF)
