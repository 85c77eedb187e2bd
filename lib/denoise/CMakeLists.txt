target_sources(gpuimg PRIVATE ../api/denoise.cpp denoise.cpp grid.cpp noise_spectrum.cpp settings.cpp)
