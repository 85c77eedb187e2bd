# Linked into the library, which runs the models, and into the Tesseract module, which checks them.
add_library(gpuimg_traineddata STATIC language_file.cpp language_folder.cpp language_names.cpp layers.cpp)
target_link_libraries(gpuimg_traineddata PUBLIC gpuimg_core)
