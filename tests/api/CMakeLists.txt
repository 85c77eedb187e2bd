foreach(topic arguments calls)
  gpuimg_add_test(api_${topic} ${topic}_test.cpp)
  target_link_libraries(test_api_${topic} PRIVATE test_image)
endforeach()
