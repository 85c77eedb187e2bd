#pragma once

#include "traineddata/language_file.hpp"

namespace gpuimg {

// A better network for a stock language, from those that are installed beside the library.
struct TunedNetwork {
  std::string path;
  std::vector<char> bytes;
  traineddata::StoredNetwork network;  // refers to the bytes
};

// Of the one that was tuned from this very network and character set, if any.
std::optional<std::string> tuned_network_path(const std::string &name, const traineddata::LanguageFile &file);

// Reads that one. Fails if it is damaged.
std::optional<TunedNetwork> find_tuned_network(const std::string &name,
                                               const traineddata::LanguageFile &file);

}  // namespace gpuimg
