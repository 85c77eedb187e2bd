find_package(nlohmann_json 3.9 REQUIRED)

add_library(failing_calls SHARED failing_calls.cpp)
target_link_libraries(failing_calls PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(failing_calls PROPERTIES
  CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# It is preloaded into other programs too, and runs before a sanitizer is ready.
target_compile_options(failing_calls PRIVATE -fno-sanitize=all)
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  target_compile_definitions(failing_calls PRIVATE GPUIMG_OWN_MALLOC)
endif()

gpuimg_add_test(faults_file_commands commands_test.cpp)
target_include_directories(test_faults_file_commands PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(test_faults_file_commands PRIVATE nlohmann_json::nlohmann_json PkgConfig::LEPTONICA)
target_compile_definitions(test_faults_file_commands PRIVATE
  GPUIMG_COMMAND="$<TARGET_FILE:gpuimg_cli>" GPUIMG_TESSERACT="$<TARGET_FILE:gpuimg_tesseract_cli>"
  GPUIMG_FAILING_CALLS="$<TARGET_FILE:failing_calls>")
add_dependencies(test_faults_file_commands gpuimg_cli gpuimg_tesseract_cli failing_calls)

if(NOT CMAKE_CXX_FLAGS MATCHES sanitize=thread) # whose operator new cannot be replaced
  gpuimg_add_test(faults_file_calls calls_test.cpp)
  target_include_directories(test_faults_file_calls PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(test_faults_file_calls PRIVATE failing_calls test_image PkgConfig::LEPTONICA ${CMAKE_DL_LIBS})
  target_compile_definitions(test_faults_file_calls PRIVATE
    GPUIMG_SEEDS="${PROJECT_SOURCE_DIR}/tests/fuzz/corpus")
  # So that LeakSanitizer sees which library called the program's operator new.
  target_compile_options(test_faults_file_calls PRIVATE -fno-omit-frame-pointer)
  set_target_properties(test_faults_file_calls PROPERTIES ENABLE_EXPORTS ON CXX_VISIBILITY_PRESET default)
endif()
