#include "ocr/fast_settings.hpp"

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <utility>

#include "core/recent_cache.hpp"
#include "io/files/text_file.hpp"
#include "ocr/engines.hpp"
#include "ocr/layout/layout.hpp"

namespace gpuimg {
namespace {

constexpr int32_t kWordInACircle = 9;
constexpr size_t kLanguagesKept = 8;

// The starts of the names of variables that do not touch what Tesseract's network reads: those of its legacy
// recogniser, and of outputs that it does not write here.
constexpr std::array<std::string_view, 17> kWithoutEffect = {"chop_",
                                                             "classify_",
                                                             "language_model_",
                                                             "matcher_",
                                                             "segment_penalty_",
                                                             "segsearch_",
                                                             "stopper_",
                                                             "wordrec_",
                                                             "load_freq_dawg",
                                                             "load_bigram_dawg",
                                                             "load_unambig_dawg",
                                                             "tessedit_enable_doc_dict",
                                                             "tessedit_enable_dict_correction",
                                                             "tessedit_enable_bigram_correction",
                                                             "enable_new_segsearch",
                                                             "jpg_quality",
                                                             "document_title"};

struct LanguageKey {
  std::string folder;
  std::string name;
  LanguageOptions options;

  bool operator==(const LanguageKey &) const = default;
};

struct LanguageCache {
  RecentCache<LanguageKey, const Language> recent{kLanguagesKept};
};

std::vector<std::string> read_list(const std::string &variable, const std::string &path) {
  std::error_code ignored;
  const std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path, ignored)) {
    fail(GPUIMG_ERROR_FILE, variable, " names ", path,
         ", which cannot be read; check its path and permissions");
  }
  std::ostringstream bytes;
  bytes << file.rdbuf();
  check_argument(is_plain_text(bytes.str()), variable, " names ", path,
                 ", which is not text; give a file with an entry on each line");
  std::vector<std::string> lines = text_lines(bytes.str());
  for (std::string &line : lines) {
    line.erase(line.find_last_not_of(" \t") + 1);
    line.erase(0, line.find_first_not_of(" \t"));
  }
  return lines;
}

class Loader {
 public:
  Loader(Context &context, const TextSettings &settings)
      : cache_(context.state<LanguageCache>()),
        settings_(settings),
        fast_{.page_mode = settings.page_mode},
        options_{.stock_model = settings.stock_model} {}

  FastSettings run() && {
    for (const auto &[name, value] : settings_.variables) {
      const bool is_default = is_tesseracts_default(name, value);
      if (!take_variable(name, value) && !is_default) {
        give_up(join("only Tesseract has the variable ", name));
      }
    }
    if (settings_.page_mode == kOrientationMode || settings_.page_mode == kWordInACircle) {
      give_up(join("only Tesseract has the page mode ", settings_.page_mode));
    }
    if (fast_.obstacle.empty()) {
      load_languages();
    }
    // The choice between two scripts, word by word, goes wrong more often with a tuned network.
    if (fast_.obstacle.empty() && mixes_scripts() && !std::exchange(options_.stock_model, true)) {
      fast_.languages.clear();
      fast_.for_columns.clear();
      load_languages();
    }
    return std::move(fast_);
  }

 private:
  // Apart from Chinese, whose tuned network is worth far more than the others.
  [[nodiscard]] bool mixes_scripts() const {
    const auto is_tuned_chinese = [](const auto &language) {
      return language->script() == "Han" && !language->tuned_network().empty();
    };
    return std::none_of(fast_.languages.begin(), fast_.languages.end(), is_tuned_chinese) &&
           std::any_of(fast_.languages.begin(), fast_.languages.end(), [&](const auto &language) {
             return language->script() != fast_.languages[0]->script();
           });
  }

  void give_up(const std::string &reason) {
    fast_.obstacle = fast_.obstacle.empty() ? reason : fast_.obstacle;
  }

  // Returns whether the fast engine can do as it says. The value has the right type.
  bool take_variable(const std::string &name, const std::string &value) {
    const bool is_on = value.find_first_of("1TtYy") == 0;
    if (name == "tessedit_char_whitelist") {
      options_.lists.white = value;
    } else if (name == "tessedit_char_blacklist") {
      options_.lists.black = value;
    } else if (name == "tessedit_char_unblacklist") {
      options_.lists.unblack = value;
    } else if (name == "load_system_dawg") {
      options_.words.uses_words = is_on;
    } else if (name == "load_number_dawg") {
      options_.words.uses_numbers = is_on;
    } else if (name == "load_punc_dawg") {
      options_.words.uses_punctuation = is_on;
    } else if (name == "preserve_interword_spaces") {
      fast_.keeps_wide_spaces = is_on;
    } else if (name == "tessedit_do_invert") {
      tries_inverted_ = is_on;
    } else if (name == "invert_threshold") {
      std::istringstream number(value);
      number.imbue(std::locale::classic());
      number >> fast_.invert_below;
    } else if (name.starts_with("user_words_") || name.starts_with("user_patterns_")) {
      list_files_[name] = value;
    } else if (name == "tessedit_ocr_engine_mode") {
      return value == "1" || value == "3";
    } else {
      return std::any_of(kWithoutEffect.begin(), kWithoutEffect.end(),
                         [&](std::string_view start) { return name.starts_with(start); });
    }
    return true;
  }

  // A suffix names a file beside each language's own, such as eng.user-words, which may be missing.
  std::vector<std::string> list_for(const std::string &language, const std::string &kind) {
    if (const std::string &path = list_files_[kind + "_file"]; !path.empty()) {
      // It may be a pipe, which can be read only once.
      const auto found = lists_.find(kind);
      return found != lists_.end() ? found->second : lists_[kind] = read_list(kind + "_file", path);
    }
    const std::string &suffix = list_files_[kind + "_suffix"];
    return suffix.empty() || !is_in_folder(language + "." + suffix)
               ? std::vector<std::string>()
               : read_list(kind + "_suffix", join(settings_.folder, '/', language, '.', suffix));
  }

  [[nodiscard]] bool is_in_folder(const std::string &file) const {
    std::error_code ignored;
    return std::filesystem::exists(join(settings_.folder, '/', file), ignored);
  }

  std::shared_ptr<const Language> load(const std::string &name) {
    LanguageKey key{settings_.folder, name, options_};
    key.options.words.user_words = list_for(name, "user_words");
    key.options.words.user_patterns = list_for(name, "user_patterns");
    return cache_.recent.get(key, [&] { return std::make_shared<Language>(key.folder, name, key.options); });
  }

  static std::vector<std::string> split(const std::string &joined) {
    std::vector<std::string> names;
    std::istringstream stream(joined);
    for (std::string name; std::getline(stream, name, '+');) {
      if (!name.empty()) {
        names.push_back(name);
      }
    }
    return names;
  }

  // "~name" keeps a language out.
  void load_languages() {
    const std::vector<std::string> names = split(settings_.language);
    std::set<std::string> passed;
    for (const std::string &name : names) {
      if (name.starts_with('~')) {
        passed.insert({name, name.substr(1)});
      }
    }
    for (const std::string &name : names) {
      if (passed.insert(name).second) {
        const Language &language = *fast_.languages.emplace_back(load(name));
        give_up(language.obstacle().empty() ? "" : language.obstacle() + ", which only Tesseract reads");
      }
    }
    check_argument(!fast_.languages.empty(), "language is '", settings_.language,
                   "', which names none; give one such as eng or eng+deu");
    for (size_t i = 0, named = fast_.languages.size(); i < named; ++i) {
      const Language &language = *fast_.languages[i];
      for (const std::string &name : split(join(language.companions(), '+', language.name(), "_vert"))) {
        if (is_in_folder(name + ".traineddata") && passed.insert(name).second) {
          add_companion(load(name));
        }
      }
    }
    fast_.invert_below = tries_inverted_ ? fast_.invert_below : 0;
  }

  void add_companion(std::shared_ptr<const Language> language) {
    if (language->obstacle().empty()) {
      (language->writing().is_vertical ? fast_.for_columns : fast_.languages).push_back(std::move(language));
    }
  }

  LanguageCache &cache_;
  const TextSettings &settings_;
  FastSettings fast_;
  LanguageOptions options_;
  bool tries_inverted_ = true;
  std::map<std::string, std::string> list_files_;  // by variable
  std::map<std::string, std::vector<std::string>> lists_;
};

}  // namespace

FastSettings fast_settings(Context &context, const TextSettings &settings) {
  return Loader(context, settings).run();
}

}  // namespace gpuimg
