add_library(gpuimg_canny STATIC
  canny.cpp
  edge_points.cpp
  job.cpp
  thresholds.cpp)
target_link_libraries(gpuimg_canny PUBLIC gpuimg_runtime)
