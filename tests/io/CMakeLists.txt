foreach(topic damaged output real_files round_trip tiff_kinds)
  gpuimg_add_test(io_${topic} ${topic}_test.cpp)
endforeach()
