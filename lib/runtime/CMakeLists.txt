target_sources(gpuimg PRIVATE
  context.cpp
  device_list.cpp
  device_name.cpp
  disk_cache.cpp
  module_loader.cpp
  page_batches.cpp
  placement.cpp
  thread_pool.cpp)
