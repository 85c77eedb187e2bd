#include "runtime/disk_cache.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iomanip>

#include "core/error.hpp"

namespace gpuimg {
namespace {

namespace fs = std::filesystem;

constexpr int kFormatVersion = 1;
constexpr uintmax_t kLargestEntry = uintmax_t{256} << 20;

// 64-bit FNV-1a, in hexadecimal. It guards against accidents, not against forgery.
std::string checksum(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }
  return join(std::hex, std::setw(16), std::setfill('0'), hash);
}

std::string header(std::string_view key, std::string_view value) {
  return join("gpuimg-cache ", kFormatVersion, ' ', checksum(key), ' ', checksum(value), '\n');
}

fs::path from_environment(const char *name) {
  const char *value = std::getenv(name);
  return value != nullptr ? value : "";
}

// A relative HOME or XDG_CACHE_HOME would put files in the current directory, so neither counts.
fs::path user_cache_folder() {
#if defined(__APPLE__)
  const fs::path under_home = "Library/Caches";
#else
  const fs::path under_home = ".cache";
  if (const fs::path base = from_environment("XDG_CACHE_HOME"); base.is_absolute()) {
    return base / "gpuimg";
  }
#endif
  const fs::path home = from_environment("HOME");
  std::error_code ignored;
  return home.is_absolute() && fs::is_directory(home, ignored) ? home / under_home / "gpuimg" : fs::path();
}

}  // namespace

DiskCache::DiskCache(const std::string &folder) {
  const fs::path named = folder.empty() ? from_environment("GPUIMG_CACHE_DIR") : fs::path(folder);
  std::error_code ignored;
  folder_ = named.empty() ? user_cache_folder() : fs::absolute(named, ignored);
}

std::optional<std::string> DiskCache::load(std::string_view kind, std::string_view key) {
  const fs::path path = folder_ / kind / checksum(key);
  std::error_code error;
  const uintmax_t size = folder_.empty() ? 0 : fs::file_size(path, error);
  if (size == 0 || size > kLargestEntry || error) {
    return std::nullopt;
  }
  std::string entry(size, '\0');
  std::ifstream(path, std::ios::binary).read(entry.data(), static_cast<std::streamsize>(size));
  std::string value = entry.substr(entry.find('\n') + 1);
  return entry.starts_with(header(key, value)) ? std::optional(std::move(value)) : std::nullopt;
}

// By rename, so that readers and other writers never see half an entry. A crash may leave a damaged one,
// which the checksum catches; that is cheaper than syncing.
bool DiskCache::store(std::string_view kind, std::string_view key, std::string_view value) {
  if (folder_.empty()) {
    return false;
  }
  std::error_code error;
  fs::create_directories(folder_ / kind, error);
  const fs::path path = folder_ / kind / checksum(key);
  std::string temporary = path.string() + ".XXXXXX";
  const int descriptor = mkstemp(temporary.data());
  if (descriptor < 0) {
    return false;
  }
  close(descriptor);
  std::ofstream file(temporary, std::ios::binary);
  file << header(key, value) << value;
  file.close();
  if (file.good()) {
    fs::rename(temporary, path, error);
  }
  if (file.good() && !error) {
    return true;
  }
  fs::remove(temporary, error);
  return false;
}

}  // namespace gpuimg
