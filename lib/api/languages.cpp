#include <filesystem>
#include <set>

#include "api/boundary.hpp"
#include "interface/text_engine.hpp"
#include "runtime/module_loader.hpp"

using namespace gpuimg;

namespace {

namespace fs = std::filesystem;

// Those in a subfolder are named with it, as "script/Latin".
std::set<std::string> languages_in(const fs::path &folder) {
  std::set<std::string> names;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
  for (; !error && entry != fs::end(entry); entry.increment(error)) {
    if (entry->path().extension() == ".traineddata") {
      names.insert(entry->path().lexically_relative(folder).replace_extension().string());
    }
  }
  if (error) {
    fail(GPUIMG_ERROR_MODEL, folder.string(), ": the folder of languages cannot be read: ", error.message(),
         "; name another in tessdata_dir or TESSDATA_PREFIX");
  }
  return names;
}

}  // namespace

gpuimg_status gpuimg_ocr_languages(gpuimg_context * /*context*/, const char *tessdata_dir,
                                   gpuimg_report *report) {
  return guarded(report, [&](Report &result) {
    std::string folder = text_or_empty(tessdata_dir);
    if (folder.empty()) {
      folder = static_cast<TextBackend *>(require_module("tesseract"))->default_folder();
    }
    std::string names;
    for (const std::string &name : languages_in(folder)) {
      names.append(names.empty() ? "" : "+").append(name);
    }
    result.texts["languages"] = names;
    result.texts["tessdata_dir"] = folder;
  });
}
