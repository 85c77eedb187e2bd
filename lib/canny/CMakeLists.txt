target_sources(gpuimg PRIVATE ../api/canny.cpp canny.cpp job.cpp)
