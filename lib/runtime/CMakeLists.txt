target_sources(gpuimg PRIVATE
  ../api/tune.cpp
  context.cpp
  device_chooser.cpp
  device_list.cpp
  device_name.cpp
  disk_cache.cpp
  fork_guard.cpp
  module_loader.cpp
  page_batches.cpp
  placement.cpp
  profile.cpp
  profile_book.cpp
  profiler.cpp
  spread.cpp
  thread_pool.cpp
  trial.cpp
  tune.cpp)
