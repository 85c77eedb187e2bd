#include "traineddata/language_folder.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "core/error.hpp"
#include "traineddata/language_names.hpp"

namespace gpuimg::traineddata {
namespace {

namespace fs = std::filesystem;

constexpr const char *kExtension = ".traineddata";

std::string languages_in(const fs::path &folder) {
  std::set<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (entry->path().extension() == kExtension) {
      names.insert(entry->path().stem().string());
    }
  }
  if (error) {
    return "which cannot be listed (" + error.message() + ")";
  }
  std::string list;
  for (const std::string &name : names) {
    list += (list.empty() ? "" : ", ") + name;
  }
  return "which has " + (list.empty() ? "no languages" : list);
}

// The start of the cure. Debian has a package for each published language.
std::string how_to_get(const std::string &folder, const std::string &language) {
  const std::string name = published_name(language);
  std::string package = "tesseract-ocr-" + name;
  std::replace(package.begin(), package.end(), '_', '-');
  std::error_code ignored;
  const bool is_there = fs::exists(join(folder, '/', name, kExtension), ignored);
  if (name.empty()) {
    return "use one of those";
  }
  return join(name != language ? join("did you mean '", name, "'? If so, ") : "",
              is_there ? "use that name"
                       : join("install it (apt install ", package, ", or brew install tesseract-lang)"));
}

}  // namespace

std::string find_language(const std::string &folder, const std::string &language) {
  std::string path = join(folder, '/', language, kExtension);
  std::error_code ignored;
  if (!fs::exists(path, ignored)) {
    fail(GPUIMG_ERROR_MODEL, "the language '", language, "' is not in ", folder, ", ", languages_in(folder),
         "; ", how_to_get(folder, language), ", or name a ", "folder that holds ", language, kExtension,
         " with --tessdata-dir or TESSDATA_PREFIX");
  }
  return path;
}

std::vector<char> read_bytes(const std::string &path) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  std::vector<char> bytes(error || size > INT32_MAX ? 0 : size);
  std::ifstream stream(path, std::ios::binary);
  if (error || !stream.read(bytes.data(), std::ssize(bytes))) {
    fail(GPUIMG_ERROR_MODEL, path, " cannot be read; check its permissions");
  }
  return bytes;
}

}  // namespace gpuimg::traineddata
