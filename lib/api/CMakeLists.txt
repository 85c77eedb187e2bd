add_library(gpuimg SHARED
  boundary.cpp
  buffer.cpp
  canny.cpp
  context.cpp
  denoise.cpp
  denoise_settings.cpp
  devices.cpp
  document.cpp
  files.cpp
  image.cpp
  languages.cpp
  ocr.cpp
  report.cpp
  tune.cpp)
add_library(gpuimg::gpuimg ALIAS gpuimg)
set_target_properties(gpuimg PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR} VERSION ${PROJECT_VERSION})
target_include_directories(gpuimg INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(gpuimg PRIVATE GPUIMG_VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(gpuimg PRIVATE gpuimg_canny gpuimg_denoise gpuimg_ocr)
gpuimg_restrict_exports(gpuimg)

install(TARGETS gpuimg EXPORT gpuimg)
install(FILES ${PROJECT_SOURCE_DIR}/include/gpuimg.h TYPE INCLUDE)
