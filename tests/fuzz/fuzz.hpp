// What fuzz targets share. A target aborts when it finds a fault.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

namespace fuzz {

inline void require(bool holds, const std::string &otherwise) {
  if (!holds) {
    std::fprintf(stderr, "%s\n", otherwise.c_str());
    std::abort();
  }
}

inline std::string_view as_text(const uint8_t *data, size_t size) {
  return {reinterpret_cast<const char *>(data), size};
}

// A path in a folder that lasts as long as the process. It is in RAM where there is such a place.
inline std::string scratch_path(const std::string &name) {
  static const struct Folder {
    std::string path = (access("/dev/shm", W_OK) == 0 ? "/dev/shm" : std::filesystem::temp_directory_path()) /
                       "gpuimg-fuzz-XXXXXX";
    Folder() { require(mkdtemp(path.data()) != nullptr, "cannot make " + path); }
    ~Folder() {
      std::error_code ignored;
      std::filesystem::remove_all(path, ignored);
    }
  } folder;
  return folder.path + "/" + name;
}

// Returns the file's path.
inline std::string save(const std::string &name, std::string_view bytes) {
  std::string path = scratch_path(name);
  std::ofstream file(path, std::ios::binary);
  require((file << bytes).flush().good(), "cannot write " + path);
  return path;
}

}  // namespace fuzz
