find_package(nlohmann_json 3.9 REQUIRED)

gpuimg_add_test(denoise_automatic automatic_test.cpp)
gpuimg_add_test(denoise_micrographs micrographs_test.cpp)
gpuimg_add_test(denoise_treatments treatments_test.cpp)
gpuimg_add_test(denoise_quality quality_test.cpp reference.cpp)
gpuimg_add_test(denoise_stacks stacks_test.cpp)
target_link_libraries(test_denoise_automatic PRIVATE test_image)
target_link_libraries(test_denoise_micrographs PRIVATE test_image nlohmann_json::nlohmann_json)
target_link_libraries(test_denoise_treatments PRIVATE test_image)
target_link_libraries(test_denoise_quality PRIVATE test_image)
target_link_libraries(test_denoise_stacks PRIVATE test_image nlohmann_json::nlohmann_json)
target_compile_definitions(test_denoise_stacks PRIVATE GPUIMG_COMMAND="$<TARGET_FILE:gpuimg_cli>")
add_dependencies(test_denoise_stacks gpuimg_cli)

# Run on every device by test_harness.
add_library(test_denoise_cases OBJECT cases.cpp reference.cpp treatment_cases.cpp)
target_link_libraries(test_denoise_cases PUBLIC test_image)
target_compile_options(test_denoise_cases PRIVATE -ffp-contract=off)
