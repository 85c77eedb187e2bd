#pragma once

#include <string>
#include <vector>

namespace gpuimg::traineddata {

// The file of a language. Fails if there is none, and lists those that there are.
std::string find_language(const std::string &folder, const std::string &language);

std::vector<char> read_bytes(const std::string &path);

}  // namespace gpuimg::traineddata
