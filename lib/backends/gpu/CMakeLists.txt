# How a job becomes buffers and launches, once for every GPU backend. Linked into each of their modules.
add_library(gpuimg_gpu STATIC EXCLUDE_FROM_ALL
  canny.cpp
  denoise.cpp
  device.cpp
  edge_bits.cpp
  fused_layout.cpp
  fused_stepper.cpp
  lane.cpp
  library_stepper.cpp
  lines.cpp
  measure.cpp
  network_tables.cpp
  relay.cpp
  workbench.cpp)
target_link_libraries(gpuimg_gpu PUBLIC gpuimg_interface)
