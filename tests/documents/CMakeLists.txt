pkg_check_modules(LEPTONICA REQUIRED IMPORTED_TARGET lept)

gpuimg_add_test(documents_outputs outputs_test.cpp)
target_include_directories(test_documents_outputs PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(test_documents_outputs PRIVATE PkgConfig::LEPTONICA)
