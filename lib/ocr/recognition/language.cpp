#include "ocr/recognition/language.hpp"

#include <map>
#include <utility>

#include "interface/jobs.hpp"
#include "ocr/recognition/network_import.hpp"
#include "ocr/recognition/tuned_network.hpp"
#include "traineddata/language_folder.hpp"

namespace gpuimg {
namespace {

using Settings = std::map<std::string, std::string>;

Settings settings_of(const traineddata::LanguageFile &file) {
  constexpr const char *kSpace = " \t\r";
  Settings settings;
  std::istringstream lines{std::string(file.settings)};
  for (std::string line; std::getline(lines, line);) {
    line.erase(line.find_last_not_of(kSpace) + 1);
    const size_t gap = std::min(line.find_first_of(kSpace), line.size());
    settings[line.substr(0, gap)] = line.substr(std::min(line.find_first_not_of(kSpace, gap), line.size()));
  }
  return settings;
}

// The script of most characters. Many files hold the Latin letters beside their own.
std::string_view main_script(const traineddata::LanguageFile &file) {
  constexpr int kStrays = 20;
  std::map<std::string_view, int> counts;
  for (const traineddata::Character &character : file.characters) {
    ++counts[character.script];
  }
  std::pair<std::string_view, int> most{"Latin", kStrays};
  for (const auto &[script, count] : counts) {
    if (script != "Latin" && script != "Common" && script != "Inherited" && script != "NULL" &&
        count > most.second) {
      most = {script, count};
    }
  }
  return most.first;
}

Writing writing_of(std::string_view script, bool is_vertical) {
  using Letters = Writing::Letters;
  const auto is_among = [&](std::initializer_list<std::string_view> scripts) {
    return std::find(scripts.begin(), scripts.end(), script) != scripts.end();
  };
  const Letters letters = is_among({"Latin", "Cyrillic", "Greek", "Armenian"})  ? Letters::alphabetic
                          : is_among({"Han", "Hiragana", "Katakana", "Hangul"}) ? Letters::square
                          : is_among({"Arabic", "Syriac"})                      ? Letters::joined
                          : is_among({"Devanagari", "Bengali", "Gurmukhi"})     ? Letters::hanging
                          : is_among({"Kannada", "Malayalam", "Oriya", "Sinhala", "Tamil", "Telugu"})
                              ? Letters::looped
                              : Letters::stacked;
  return {letters, is_among({"Arabic", "Hebrew", "Syriac", "Thaana"}), is_vertical};
}

// A variable by which the file changes how Tesseract reads, and which the fast engine takes only from the
// caller.
std::string decisive_setting(const Settings &settings, bool is_vertical) {
  for (const auto &[name, value] : settings) {
    const bool sets_layout = name == "tessedit_pageseg_mode" || name == "textord_tabfind_force_vertical_text";
    if ((sets_layout && !is_vertical) || name.starts_with("user_words_") ||
        name.starts_with("user_patterns_")) {
      return name;
    }
  }
  return {};
}

// The caller's come first. Hindi's file rules out the digit 1 so that the legacy recogniser does not read a
// full stop as one; the network tells them apart, and no file may make numbers wrong.
CharacterLists lists_of(Settings &settings, const CharacterLists &callers) {
  std::string black = settings["tessedit_char_blacklist"];
  std::erase_if(black, [](char byte) { return byte >= '0' && byte <= '9'; });
  return {callers.white.value_or(settings["tessedit_char_whitelist"]), callers.black.value_or(black),
          callers.unblack.value_or(settings["tessedit_char_unblacklist"])};
}

std::shared_ptr<const Network> with_mask(const Network &network, const Alphabet &alphabet) {
  auto masked = std::make_shared<Network>(network);
  masked->id = new_table_id();
  masked->masked.resize(network.labels.rows);
  int64_t allowed = 0;
  for (int label = 0; label < network.labels.rows; ++label) {
    masked->masked[label] = label != network.blank && alphabet.is_masked(label) ? 1 : 0;
    allowed += 1 - masked->masked[label];
  }
  // A device needs two labels beside the blank. The search passes over those that the lists rule out.
  for (auto label = masked->masked.begin(); allowed < BEST_LABELS; ++label) {
    allowed += std::exchange(*label, 0);
  }
  return masked;
}

}  // namespace

LanguageSource::LanguageSource(const std::string &folder, const std::string &name) : name_(name) {
  const std::string path = traineddata::find_language(folder, name);
  bytes_ = traineddata::read_bytes(path);
  file_ = traineddata::parse_language_file(bytes_, path);
  script_ = main_script(file_);
  companions_ = settings_of(file_)["tessedit_load_sublangs"];
}

Language::Language(std::shared_ptr<const LanguageSource> source, const LanguageOptions &options)
    : source_(std::move(source)) {
  const std::string &name = source_->name();
  const traineddata::LanguageFile &file = source_->file();
  if (!file.network) {
    obstacle_ = name + " has only a model for the legacy recogniser";
    return;
  }
  Settings settings = settings_of(file);
  writing_ = writing_of(script(), name.ends_with(kVerticalEnding));
  if (const std::string setting = decisive_setting(settings, writing_.is_vertical); !setting.empty()) {
    obstacle_ = join(name, " sets the variable ", setting);
    return;
  }
  const auto tuned = options.stock_model ? std::nullopt : find_tuned_network(name, file);
  tuned_network_ = tuned ? tuned->path : "";
  network_ = import_network(tuned ? tuned->network : *file.network, file.blank);
  if (!network_) {
    constexpr size_t kLongestDescription = 200;
    obstacle_ =
        join(name, " has a network of another shape, ", file.description.substr(0, kLongestDescription));
    return;
  }
  const Lexicon &lexicon = lexicon_.emplace(file, options.words, writing_.is_right_to_left);
  const Alphabet &alphabet =
      alphabet_.emplace(file, lists_of(settings, options.lists), lexicon.runs_backwards());
  if (alphabet.has_lists()) {
    network_ = with_mask(*network_, alphabet);
  }
}

}  // namespace gpuimg
