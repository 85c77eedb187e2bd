find_package(nlohmann_json 3.9 REQUIRED)

foreach(topic arguments calls column_major keys)
  gpuimg_add_test(api_${topic} ${topic}_test.cpp)
  target_link_libraries(test_api_${topic} PRIVATE test_image)
endforeach()
target_link_libraries(test_api_keys PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_api_keys PRIVATE MANUAL_PAGE="${PROJECT_SOURCE_DIR}/docs/c-api.md")

add_subdirectory(abi)
