# Run on every device by test_harness.
add_library(test_canny_cases OBJECT cases.cpp option_cases.cpp reference.cpp)
target_link_libraries(test_canny_cases PUBLIC test_image)
target_compile_options(test_canny_cases PRIVATE -ffp-contract=off)
