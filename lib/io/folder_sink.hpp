#pragma once

#include "io/file_sink.hpp"

namespace gpuimg {

// For a path that ends with "/", or an existing folder whose name has no image's extension.
bool names_folder(const std::string &path);

// Writes a file for each page, or for each file of the source that it inherits from. They gather in a hidden
// folder, and move to their place at finish().
std::unique_ptr<OutputSink> make_folder_sink(const std::string &path, const EncoderSettings &settings,
                                             Workers &workers);

inline std::unique_ptr<OutputSink> make_sink(const std::string &path, const EncoderSettings &settings,
                                             Workers &workers) {
  return names_folder(path) ? make_folder_sink(path, settings, workers)
                            : std::make_unique<FileSink>(path, settings, workers);
}

}  // namespace gpuimg
