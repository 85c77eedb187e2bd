# How a job becomes buffers and launches, once for every GPU backend. Linked into each of their modules.
add_library(gpuimg_gpu STATIC EXCLUDE_FROM_ALL canny.cpp denoise.cpp device.cpp lane.cpp lines.cpp network_tables.cpp measure.cpp)
target_link_libraries(gpuimg_gpu PUBLIC gpuimg_core)
