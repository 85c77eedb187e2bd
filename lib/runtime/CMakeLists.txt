find_package(TBB REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

add_library(gpuimg_runtime STATIC
  context.cpp
  device_list.cpp
  device_name.cpp
  disk_cache.cpp
  fork_guard.cpp
  json.cpp
  module_loader.cpp
  page_batches.cpp
  thread_pool.cpp
  choice/device_chooser.cpp
  choice/placement.cpp
  choice/profile.cpp
  choice/profile_store.cpp
  choice/profiler.cpp
  choice/spread.cpp
  choice/trial.cpp
  choice/trial_lines.cpp
  choice/tune.cpp)
target_link_libraries(gpuimg_runtime PUBLIC gpuimg_interface nlohmann_json::nlohmann_json PRIVATE TBB::tbb ${CMAKE_DL_LIBS})

if(CMAKE_CXX_FLAGS MATCHES sanitize=thread)
  set_source_files_properties(thread_pool.cpp PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-fno-sanitize=thread;-DGPUIMG_THREAD_SANITIZER")
endif()
