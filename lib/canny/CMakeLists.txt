target_sources(gpuimg PRIVATE ../api/canny.cpp canny.cpp edge_points.cpp job.cpp thresholds.cpp)
