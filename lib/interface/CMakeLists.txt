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
  pdf_artwork.hpp
  pdf_file.hpp
  stripe_kernels.hpp
  stripe_parameters.h
  text_engine.hpp
  workbench.hpp)
target_link_libraries(gpuimg_interface INTERFACE gpuimg_core)
