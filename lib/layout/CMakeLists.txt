target_sources(gpuimg PRIVATE
  preview.cpp)
