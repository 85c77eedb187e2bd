target_sources(gpuimg PRIVATE
  ../api/buffer.cpp
  ../api/tune.cpp
  context.cpp
  device_chooser.cpp
  device_list.cpp
  device_name.cpp
  disk_cache.cpp
  fork_guard.cpp
  json.cpp
  module_loader.cpp
  page_batches.cpp
  placement.cpp
  profile.cpp
  profile_book.cpp
  profiler.cpp
  spread.cpp
  thread_pool.cpp
  trial.cpp
  trial_lines.cpp
  tune.cpp)

if(CMAKE_CXX_FLAGS MATCHES sanitize=thread)
  set_source_files_properties(thread_pool.cpp TARGET_DIRECTORY gpuimg PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-fno-sanitize=thread;-DGPUIMG_THREAD_SANITIZER")
endif()
