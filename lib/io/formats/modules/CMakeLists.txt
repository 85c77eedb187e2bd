find_package(GIF 5.1 REQUIRED)
pkg_check_modules(HEIF REQUIRED IMPORTED_TARGET libheif>=1.12)

gpuimg_add_module(gif gif.cpp)
target_link_libraries(gpuimg_gif PRIVATE GIF::GIF)

gpuimg_add_module(heif heif.cpp)
target_link_libraries(gpuimg_heif PRIVATE PkgConfig::HEIF)
