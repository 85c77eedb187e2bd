add_library(gpuimg_interface INTERFACE
  backend.hpp
  image_codec.hpp
  jobs.hpp
  kernel_parameters.h
  line_parameters.h
  lines.hpp
  module.hpp
  noise_band.hpp
  parameters.hpp
  pdf_file.hpp
  text_engine.hpp)
target_link_libraries(gpuimg_interface INTERFACE gpuimg_core)
