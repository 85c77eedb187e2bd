#include "backends/opencl/pocl_cache.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#if __has_include(<link.h>)
#include <link.h>
#endif

#include "core/error.hpp"

namespace gpuimg::opencl {
namespace {

namespace fs = std::filesystem;

template <class T>
bool read_at(std::ifstream &file, uintmax_t offset, T &value) {
  return file.seekg(static_cast<std::streamoff>(offset))
      .read(reinterpret_cast<char *>(&value), sizeof value)
      .good();
}

// LLVM's bitcode is a mark and then blocks, each with its length in words. The last is a table of strings.
bool is_whole_bitcode(std::ifstream &file, uintmax_t size) {
  constexpr uint32_t kMark = 0xDEC04342;
  constexpr uint32_t kWrapperMark = 0x0B17C0DE;  // on macOS
  constexpr uint32_t kStringTable = 23;
  uint32_t mark = 0;
  if (!read_at(file, 0, mark) || mark != kMark) {
    return mark == kWrapperMark;
  }
  std::array<uint32_t, 2> block{};
  for (uintmax_t at = sizeof mark; read_at(file, at, block) && (block[0] & 3) == 1;) {
    at += sizeof block + uintmax_t{4} * block[1];
    if ((block[0] >> 2 & 0xFF) == kStringTable) {
      return at <= size;
    }
  }
  return false;
}

// The headers of its sections come last.
bool is_whole_library([[maybe_unused]] std::ifstream &file, uintmax_t size) {
#if __has_include(<link.h>)
  ElfW(Ehdr) header{};
  ElfW(Shdr) last{};
  return size > 0 && read_at(file, 0, header) &&
         std::equal(header.e_ident, header.e_ident + SELFMAG, ELFMAG) &&
         read_at(file, header.e_shoff + (header.e_shnum - uintmax_t{1}) * sizeof last, last) &&
         last.sh_type != SHT_NULL;
#else
  return size > 0;
#endif
}

// An entry has program.bc, and KERNEL/SIZES/KERNEL.so. Files with other names are still being written.
bool is_damaged(const fs::path &path) {
  const bool is_bitcode = path.filename() == "program.bc";
  if (!is_bitcode &&
      (path.extension() != ".so" || path.stem() != path.parent_path().parent_path().filename())) {
    return false;
  }
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  std::ifstream file(path, std::ios::binary);
  return !error && !(is_bitcode ? is_whole_bitcode(file, size) : is_whole_library(file, size));
}

void check_files(const std::string &folder, const fs::path &part) {
  std::error_code error;
  for (fs::recursive_directory_iterator each(part, error), end; !error && each != end;
       each.increment(error)) {
    if (is_damaged(each->path())) {
      fail(GPUIMG_ERROR_DEVICE, "PoCL's cache has a damaged file, ", each->path().string(),
           "; delete the cache, ", folder, ", and PoCL will make it again");
    }
  }
}

std::string variable(const char *name) {
  const char *value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

std::string pocl_cache_of(const std::string &platform_name) {
  if (platform_name != "Portable Computing Language") {
    return {};
  }
  if (std::string named = variable("POCL_CACHE_DIR"); !named.empty()) {
    return named;
  }
  const std::string caches = !variable("XDG_CACHE_HOME").empty() ? variable("XDG_CACHE_HOME")
                             : !variable("HOME").empty()         ? variable("HOME") + "/.cache"
                                                                 : "";
  return caches.empty() ? ""
                        : caches + (variable("POCL_KERNEL_CACHE") == "0" ? "/pocl/uncached" : "/pocl/kcache");
}

std::optional<Unavailable> unwritable_pocl_cache(const std::string &folder) {
  if (folder.empty()) {
    return std::nullopt;
  }
  std::error_code error;
  fs::create_directories(folder, error);
  std::string path = folder + "/gpuimg_XXXXXX";
  if (const int file = error ? -1 : mkstemp(path.data()); file >= 0) {
    error.assign(write(file, "", 1) == 1 ? 0 : errno, std::generic_category());
    close(file);
    unlink(path.c_str());
  } else if (!error) {
    error.assign(errno, std::generic_category());
  }
  if (!error) {
    return std::nullopt;
  }
  return Unavailable{.why = join("PoCL cannot write its cache, ", folder, " (", error.message(), ")"),
                     .cure = "make that folder writable, or name another in POCL_CACHE_DIR"};
}

// The binary's header names its entry, as "AB/CDE...".
void check_pocl_entry(const std::string &folder, std::string_view binary) {
  constexpr size_t kHeaderBytes = 128;
  constexpr std::string_view kLetters = "ABCDEFGHIJKLMNOP/";
  constexpr size_t kNameBytes = 40;
  const std::string_view header = folder.empty() ? "" : binary.substr(0, kHeaderBytes);
  for (size_t start = 0; start + kNameBytes <= header.size(); ++start) {
    const std::string_view name = header.substr(start, kNameBytes);
    if (name.find('/') == 2 && name.find_first_not_of(kLetters) == name.npos) {
      check_files(folder, fs::path(folder) / name);
    }
  }
}

void check_pocl_cache(const std::string &folder) {
  static std::atomic<bool> has_passed = false;
  if (!folder.empty() && !has_passed) {
    check_files(folder, folder);
    has_passed = true;
  }
}

}  // namespace gpuimg::opencl
