find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Threads REQUIRED)

add_executable(gpuimg_cli
  canny.cpp
  command.cpp
  console.cpp
  denoise.cpp
  devices.cpp
  file_plan.cpp
  flag_values.cpp
  image_batch.cpp
  interrupt.cpp
  main.cpp
  ocr.cpp
  output.cpp
  probe.cpp
  run.cpp
  run_report.cpp
  transcript.cpp
  tune.cpp
  video.cpp
  y4m.cpp)
set_target_properties(gpuimg_cli PROPERTIES OUTPUT_NAME gpuimg INSTALL_RPATH ${GPUIMG_PROGRAM_RPATH})
target_link_libraries(gpuimg_cli PRIVATE gpuimg CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
add_dependencies(gpuimg_cli gpuimg_modules)
install(TARGETS gpuimg_cli)
