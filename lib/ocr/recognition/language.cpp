#include "ocr/recognition/language.hpp"

#include <map>

#include "ocr/recognition/network_import.hpp"
#include "traineddata/language_folder.hpp"

namespace gpuimg {
namespace {

// Those on which the fast engine has been found as accurate as Tesseract, and the ones that all share.
constexpr std::array<std::string_view, 9> kScripts = {"Latin",    "Cyrillic", "Greek",     "Han", "Hiragana",
                                                      "Katakana", "Common",   "Inherited", "NULL"};

// Variables by which a language's file changes what Tesseract's network may read, or which way.
constexpr std::array<std::string_view, 5> kDecisiveSettings = {"tessedit_pageseg_mode", "tessedit_char_",
                                                               "textord_tabfind_force_vertical_text",
                                                               "user_words_", "user_patterns_"};

// A stray character or two of another script, such as a currency sign, does no harm.
std::string other_script(const traineddata::LanguageFile &file) {
  constexpr int kStrays = 8;
  std::map<std::string_view, int> counts;
  for (const traineddata::Character &character : file.characters) {
    const bool served = std::find(kScripts.begin(), kScripts.end(), character.script) != kScripts.end();
    if (!served && ++counts[character.script] > kStrays) {
      return character.script;
    }
  }
  return {};
}

std::string decisive_setting(const traineddata::LanguageFile &file) {
  std::istringstream lines{std::string(file.settings)};
  for (std::string line; std::getline(lines, line);) {
    for (const std::string_view start : kDecisiveSettings) {
      if (line.starts_with(start)) {
        return line.substr(0, line.find_first_of(" \t"));
      }
    }
  }
  return {};
}

std::string obstacle_of(const traineddata::LanguageFile &file, const std::string &name) {
  if (!file.network) {
    return name + " has only a model for the legacy recogniser";
  }
  if (name.ends_with("_vert")) {
    return name + " is for vertical text";
  }
  if (const std::string script = other_script(file); !script.empty()) {
    return join(name, " has the script ", script);
  }
  if (const std::string setting = decisive_setting(file); !setting.empty()) {
    return join(name, " sets the variable ", setting);
  }
  return {};
}

}  // namespace

Language::Language(const std::string &folder, const std::string &name) {
  const std::string path = traineddata::find_language(folder, name);
  bytes_ = traineddata::read_bytes(path);
  file_ = traineddata::parse_language_file(bytes_, path);
  obstacle_ = obstacle_of(file_, name);
  if (!obstacle_.empty()) {
    return;
  }
  network_ = import_network(file_);
  if (!network_) {
    constexpr size_t kLongestDescription = 200;
    obstacle_ =
        join(name, " has a network of another shape, ", file_.description.substr(0, kLongestDescription));
    return;
  }
  alphabet_.emplace(file_);
  lexicon_.emplace(file_);
}

}  // namespace gpuimg
