#pragma once

#include "traineddata/language_file.hpp"

namespace gpuimg {

// A better network for a stock language, from those that are installed beside the library.
struct TunedNetwork {
  std::string path;
  std::vector<char> bytes;
  traineddata::StoredNetwork network;  // refers to the bytes
};

// Whether one was tuned from this very network and character set.
bool has_tuned_network(const std::string &name, const traineddata::LanguageFile &file);

// That one, if any. Fails if it is damaged.
std::optional<TunedNetwork> find_tuned_network(const std::string &name,
                                               const traineddata::LanguageFile &file);

}  // namespace gpuimg
