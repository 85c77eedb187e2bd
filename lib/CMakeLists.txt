find_package(TBB REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# Linked into the library and into each module.
add_library(gpuimg_core STATIC core/error.cpp core/text_tree.cpp core/transpose.cpp core/usable_memory.cpp core/view.cpp)
target_include_directories(gpuimg_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

add_library(gpuimg SHARED
  api/boundary.cpp
  api/context.cpp
  api/devices.cpp
  api/image.cpp
  api/report.cpp)
add_library(gpuimg::gpuimg ALIAS gpuimg)
set_target_properties(gpuimg PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR} VERSION ${PROJECT_VERSION})
target_include_directories(gpuimg INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(gpuimg PRIVATE GPUIMG_VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(gpuimg PRIVATE gpuimg_core TBB::tbb nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
gpuimg_restrict_exports(gpuimg)
install(TARGETS gpuimg EXPORT gpuimg)
install(FILES ${PROJECT_SOURCE_DIR}/include/gpuimg.h TYPE INCLUDE)

# Each folder adds its own sources, and its extern "C" functions from api/.
add_subdirectory(io)
add_subdirectory(runtime)
add_subdirectory(layout)
add_subdirectory(traineddata)
add_subdirectory(recognition)
add_subdirectory(ocr)
add_subdirectory(documents)
add_subdirectory(canny)
add_subdirectory(denoise)
add_subdirectory(backends)
