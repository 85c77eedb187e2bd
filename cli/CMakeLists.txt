find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Threads REQUIRED)

# What both programs need.
add_library(gpuimg_cli_shared STATIC
  inputs.cpp
  interrupt.cpp
  output.cpp
  overwrite_guard.cpp
  probe.cpp)
target_link_libraries(gpuimg_cli_shared PUBLIC gpuimg gpuimg_files Threads::Threads)

add_executable(gpuimg_cli
  canny.cpp
  command.cpp
  completions.cpp
  console.cpp
  denoise.cpp
  devices.cpp
  file_plan.cpp
  flag_values.cpp
  help.cpp
  image_batch.cpp
  image_output.cpp
  languages.cpp
  main.cpp
  man_page.cpp
  ocr.cpp
  run.cpp
  run_report.cpp
  transcript.cpp
  tune.cpp
  video.cpp
  y4m.cpp)
set_target_properties(gpuimg_cli PROPERTIES OUTPUT_NAME gpuimg INSTALL_RPATH ${GPUIMG_PROGRAM_RPATH})
target_link_libraries(gpuimg_cli PRIVATE gpuimg_cli_shared CLI11::CLI11 nlohmann_json::nlohmann_json)
add_dependencies(gpuimg_cli gpuimg_modules)
install(TARGETS gpuimg_cli)

add_executable(gpuimg_tesseract_cli
  tesseract/arguments.cpp
  tesseract/boxes.cpp
  tesseract/main.cpp
  tesseract/orientation.cpp
  tesseract/orientation_search.cpp)
set_target_properties(gpuimg_tesseract_cli PROPERTIES OUTPUT_NAME gpuimg-tesseract INSTALL_RPATH ${GPUIMG_PROGRAM_RPATH})
target_link_libraries(gpuimg_tesseract_cli PRIVATE gpuimg_cli_shared)
add_dependencies(gpuimg_tesseract_cli gpuimg_modules)
install(TARGETS gpuimg_tesseract_cli)

# The commands describe themselves, so they must be able to run here.
if(NOT CMAKE_CROSSCOMPILING)
  install(CODE "set(gpuimg \"$<TARGET_FILE:gpuimg_cli>\")
    set(gpuimg_tesseract \"$<TARGET_FILE:gpuimg_tesseract_cli>\")
    set(man_dir \"${CMAKE_INSTALL_MANDIR}\")
    set(data_dir \"${CMAKE_INSTALL_DATADIR}\")
    set(scratch_dir \"${CMAKE_CURRENT_BINARY_DIR}/descriptions\")")
  install(SCRIPT install_descriptions.cmake)
endif()
