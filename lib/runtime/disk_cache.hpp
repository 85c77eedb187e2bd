#pragma once

#include <filesystem>

#include "core/cache.hpp"

namespace gpuimg {

// One file an entry, in the format of docs/internals/backends.md.
class DiskCache : public Cache {
 public:
  // Under `folder`; if that is empty, under GPUIMG_CACHE_DIR or the user's cache folder; without one,
  // nowhere.
  explicit DiskCache(const std::string &folder);

  [[nodiscard]] const std::filesystem::path &folder() const { return folder_; }
  std::optional<std::string> load(std::string_view kind, std::string_view key) override;
  bool store(std::string_view kind, std::string_view key, std::string_view value) override;

 private:
  std::filesystem::path folder_;
};

}  // namespace gpuimg
