#pragma once

#include <filesystem>
#include <string>

namespace gpuimg {

struct LoadedModule {
  void *instance = nullptr;  // the interface named in the module's GPUIMG_DEFINE_MODULE; null if unusable
  std::string why;           // why not, with the system loader's own words
  std::string cure;
};

// The absolute folder that holds the library itself.
const std::filesystem::path &library_folder();

// Loads a module on first need, from GPUIMG_BACKEND_PATH or else from beside the library, and keeps it, or
// the reason for its failure, for the life of the process.
const LoadedModule &load_module(const std::string &name);

// The instance, or an error that gives the cause and the cure.
void *require_module(const std::string &name);

}  // namespace gpuimg
