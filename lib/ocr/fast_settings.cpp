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
#include "ocr/recognition/tuned_network.hpp"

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

class LanguageCache {
 public:
  std::shared_ptr<const LanguageSource> source(const std::string &folder, const std::string &name) {
    return sources_.get({folder, name}, [&] { return std::make_shared<LanguageSource>(folder, name); });
  }

  std::shared_ptr<const Language> language(const LanguageKey &key,
                                           const std::shared_ptr<const LanguageSource> &source) {
    return languages_.get(key, [&] { return std::make_shared<Language>(source, key.options); });
  }

 private:
  RecentCache<std::pair<std::string, std::string>, const LanguageSource> sources_{kLanguagesKept};
  RecentCache<LanguageKey, const Language> languages_{kLanguagesKept};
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
    fast_.invert_below = tries_inverted_ ? fast_.invert_below : 0;
    return std::move(fast_);
  }

 private:
  using Source = std::shared_ptr<const LanguageSource>;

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

  LanguageKey key_of(const std::string &name) {
    LanguageKey key{settings_.folder, name, options_};
    key.options.words.user_words = list_for(name, "user_words");
    key.options.words.user_patterns = list_for(name, "user_patterns");
    return key;
  }

  std::shared_ptr<const Language> load(const Source &source) {
    return cache_.language(key_of(source->name()), source);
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
  std::vector<Source> named_sources() {
    const std::vector<std::string> names = split(settings_.language);
    for (const std::string &name : names) {
      if (name.starts_with('~')) {
        passed_.insert({name, name.substr(1)});
      }
    }
    // Scripts written for Tesseract add osd to have the page turned, which the fast engine does by itself.
    if (std::any_of(names.begin(), names.end(),
                    [&](const std::string &name) { return name != "osd" && !passed_.contains(name); })) {
      passed_.insert("osd");
    }
    std::vector<Source> sources;
    for (const std::string &name : names) {
      if (passed_.insert(name).second) {
        sources.push_back(cache_.source(settings_.folder, name));
      }
    }
    check_argument(!sources.empty(), "language is '", settings_.language,
                   "', which names none; give one such as eng or eng+deu");
    return sources;
  }

  // Whether it is installed, and was neither taken nor kept out before.
  bool take_unnamed(const std::string &name) {
    return is_in_folder(name + ".traineddata") && passed_.insert(name).second;
  }

  // The choice between two scripts, word by word, goes wrong more often between a tuned and a stock network.
  // The tuned Chinese one gains more than that costs.
  static bool needs_stock_networks(const std::vector<Source> &sources) {
    const auto is_tuned = [](const Source &source) {
      return tuned_network_path(source->name(), source->file()).has_value();
    };
    return std::ranges::any_of(
               sources, [&](const Source &source) { return source->script() != sources[0]->script(); }) &&
           !std::ranges::all_of(sources, is_tuned) &&
           std::ranges::none_of(
               sources, [&](const Source &source) { return source->script() == "Han" && is_tuned(source); });
  }

  void load_languages() {
    std::vector<Source> sources = named_sources();
    const size_t named = sources.size();
    for (size_t i = 0; i < named; ++i) {
      for (const std::string &name : split(sources[i]->companions())) {
        if (!name.ends_with(kVerticalEnding) && take_unnamed(name)) {
          sources.push_back(cache_.source(settings_.folder, name));
        }
      }
    }
    options_.stock_model = options_.stock_model || needs_stock_networks(sources);
    for (size_t i = 0; i < sources.size(); ++i) {
      if (auto language = load(sources[i]); language->obstacle().empty()) {
        fast_.languages.push_back(std::move(language));
      } else if (i < named) {
        give_up(language->obstacle() + ", which only Tesseract reads");
      }
    }
    find_crosswise();
  }

  void find_crosswise() {
    std::vector<LanguageKey> keys;
    for (const auto &language : fast_.languages) {
      const std::string &name = language->name();
      const std::string other = language->writing().is_vertical
                                    ? name.substr(0, name.size() - kVerticalEnding.size())
                                    : join(name, kVerticalEnding);
      if (take_unnamed(other)) {
        keys.push_back(key_of(other));
      }
    }
    if (keys.empty()) {
      return;
    }
    fast_.crosswise = std::make_shared<SpareLanguages>([&cache = cache_, keys] {
      LanguageList languages;
      for (const LanguageKey &key : keys) {
        languages.push_back(cache.language(key, cache.source(key.folder, key.name)));
      }
      std::erase_if(languages, [](const auto &language) { return !language->obstacle().empty(); });
      return languages;
    });
  }

  LanguageCache &cache_;
  const TextSettings &settings_;
  FastSettings fast_;
  LanguageOptions options_;
  std::set<std::string> passed_;  // names that are taken or kept out
  bool tries_inverted_ = true;
  std::map<std::string, std::string> list_files_;  // by variable
  std::map<std::string, std::vector<std::string>> lists_;
};

}  // namespace

const LanguageList &SpareLanguages::get() {
  const std::lock_guard lock(mutex_);
  if (load_) {
    languages_ = load_();
    load_ = nullptr;
  }
  return languages_;
}

std::vector<const Language *> FastSettings::candidates(bool may_have_columns) const {
  std::vector<const Language *> all;
  for (const auto &language : languages) {
    all.push_back(language.get());
  }
  const bool has_rows = std::any_of(
      all.begin(), all.end(), [](const Language *language) { return !language->writing().is_vertical; });
  if (may_have_columns && has_rows) {
    for (const Language *language : for_direction(true)) {
      if (std::find(all.begin(), all.end(), language) == all.end()) {
        all.push_back(language);
      }
    }
  }
  return all;
}

std::vector<const Language *> FastSettings::for_direction(bool is_vertical) const {
  std::vector<const Language *> found;
  const auto add = [&](const LanguageList &list) {
    for (const auto &language : list) {
      if (language->writing().is_vertical == is_vertical) {
        found.push_back(language.get());
      }
    }
  };
  add(languages);
  if (crosswise) {
    add(crosswise->get());
  }
  std::stable_partition(found.begin(), found.end(), [](const Language *language) {
    return language->writing().letters == Writing::Letters::square;
  });
  return found;
}

bool FastSettings::has_both_directions() const {
  return crosswise || std::any_of(languages.begin(), languages.end(), [&](const auto &language) {
           return language->writing().is_vertical != languages.front()->writing().is_vertical;
         });
}

FastSettings fast_settings(Context &context, const TextSettings &settings) {
  return Loader(context, settings).run();
}

}  // namespace gpuimg
