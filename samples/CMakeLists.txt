pkg_check_modules(LEPTONICA REQUIRED IMPORTED_TARGET lept)

# Makes the inputs of script/demo.
add_executable(gpuimg_samples EXCLUDE_FROM_ALL main.cpp scene.cpp tissue.cpp)
target_link_libraries(gpuimg_samples PRIVATE gpuimg PkgConfig::LEPTONICA)
