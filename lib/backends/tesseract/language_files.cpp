#include "backends/tesseract/language_files.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "core/error.hpp"
#include "core/headroom.hpp"
#include "traineddata/language_file.hpp"
#include "traineddata/language_folder.hpp"

#if TESSERACT_MAJOR_VERSION < 5
#include <tesseract/genericvector.h>
#include <tesseract/strngs.h>
#endif

namespace gpuimg::tess {
namespace {

namespace fs = std::filesystem;

// Version 4 has containers of its own in its interface.
#if TESSERACT_MAJOR_VERSION < 5
using FileName = const STRING &;
using FileBytes = GenericVector<char>;
using Strings = GenericVector<STRING>;

const char *path_of(FileName name) {
  return name.c_str();
}

void hand_over(std::vector<char> &bytes, FileBytes &target) {
  target.resize_no_init(static_cast<int>(bytes.size()));
  std::copy(bytes.begin(), bytes.end(), &target[0]);
}
#else
using FileName = const char *;
using FileBytes = std::vector<char>;
using Strings = std::vector<std::string>;

const char *path_of(FileName name) {
  return name;
}

void hand_over(std::vector<char> &bytes, FileBytes &target) {
  target.swap(bytes);
}
#endif

std::vector<char> read_checked(const std::string &path) {
  std::vector<char> bytes = traineddata::read_bytes(path);
  traineddata::parse_language_file(bytes, path);
  return bytes;
}

// The reader is a plain function, so its answers need a static home.
thread_local bool lacked_memory = false;

// Tesseract also asks for files that the caller did not name, such as a language's companions.
bool read_for_tesseract(FileName name, FileBytes *target) {
  constexpr int64_t kBytesPerFileByte = 4;
  try {
    std::vector<char> bytes = read_checked(path_of(name));
    require_headroom(kEngineBytes + kBytesPerFileByte * std::ssize(bytes));
    hand_over(bytes, *target);
    return true;
  } catch (const std::bad_alloc &) {
    lacked_memory = true;
    return false;
  } catch (...) {
    return false;
  }
}

void check_language(const std::string &folder, const std::string &language) {
  read_checked(traineddata::find_language(folder, language));
}

bool has_languages(const fs::path &folder) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (entry->path().extension() == ".traineddata") {
      return true;
    }
  }
  return false;
}

// The wheel brings English, for a system that has no languages. Once it has some, those are used.
fs::path or_own_folder(const fs::path &folder) {
  Dl_info module{};
  if (std::getenv("TESSDATA_PREFIX") != nullptr || has_languages(folder) ||
      dladdr(reinterpret_cast<void *>(&has_languages), &module) == 0) {
    return folder;
  }
  const fs::path own = fs::path(module.dli_fname).parent_path().parent_path() / "share/gpuimg/tessdata";
  return has_languages(own) ? own : folder;
}

}  // namespace

std::string ask_for_default_folder() {
  static thread_local std::string asked_for;
  Api api;
  api.Init(nullptr, 0, "eng", tesseract::OEM_DEFAULT, nullptr, 0, nullptr, nullptr, false,
           [](FileName name, FileBytes *) {
             asked_for = path_of(name);
             return false;
           });
  const fs::path folder = or_own_folder(fs::path(asked_for).parent_path());
  return folder.empty() ? "." : folder.string();
}

void check_languages(const TextSettings &settings) {
  bool any = false;
  std::istringstream names(settings.language);
  for (std::string name; std::getline(names, name, '+');) {
    // "~name" keeps another language's companion from being loaded.
    if (!name.empty() && name.front() != '~') {
      check_language(settings.folder, name);
      any = true;
    }
  }
  check_argument(any, "language is '", settings.language,
                 "', which names none; give one such as eng or eng+deu");
  if (settings.page_mode == tesseract::PSM_AUTO_OSD || settings.page_mode == tesseract::PSM_SPARSE_TEXT_OSD) {
    check_language(settings.folder, "osd");
  }
}

void load_languages(Api &api, const TextSettings &settings) {
  Strings names;
  Strings values;
  for (const auto &[name, value] : settings.variables) {
    if (name != "debug_file") {  // its default would make Tesseract print
      names.push_back({name.c_str()});
      values.push_back({value.c_str()});
    }
  }
  lacked_memory = false;
  const int status = api.Init(settings.folder.c_str(), 0, settings.language.c_str(), tesseract::OEM_DEFAULT,
                              nullptr, 0, &names, &values, false, read_for_tesseract);
  if (lacked_memory) {  // Tesseract would go on without that language
    throw std::bad_alloc();
  }
  if (status != 0) {
    fail(GPUIMG_ERROR_MODEL, "Tesseract cannot load '", settings.language, "' from ", settings.folder,
         settings.variables.empty() ? "" : " with these variables", "; run the tesseract command ",
         "with the same settings for its reasons, or install the language again");
  }
}

}  // namespace gpuimg::tess
