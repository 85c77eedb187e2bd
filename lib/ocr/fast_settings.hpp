#pragma once

#include <functional>
#include <mutex>
#include <utility>

#include "interface/text_engine.hpp"
#include "ocr/recognition/language.hpp"
#include "runtime/context.hpp"

namespace gpuimg {

using LanguageList = std::vector<std::shared_ptr<const Language>>;

// Languages that few pages need, and that are loaded for the first of those. Safe to use from many threads.
class SpareLanguages {
 public:
  explicit SpareLanguages(std::function<LanguageList()> load) : load_(std::move(load)) {}

  const LanguageList &get();

 private:
  std::mutex mutex_;
  std::function<LanguageList()> load_;  // null once it has run
  LanguageList languages_;
};

// A call's languages, page mode and variables, as the fast engine takes them.
struct FastSettings {
  LanguageList languages;  // in the caller's order
  // Their models for the other direction of writing, such as jpn_vert for jpn, or jpn for jpn_vert; or null.
  std::shared_ptr<SpareLanguages> crosswise;
  int32_t page_mode = 0;
  bool keeps_wide_spaces = false;
  double invert_below = 0.7;  // the sureness under which a line by itself is tried inverted, as in Tesseract
  // Why only Tesseract can do what was asked. The rest counts only if this is empty.
  std::string obstacle;

  // Those that a page may be in.
  [[nodiscard]] std::vector<const Language *> candidates(bool may_have_columns) const;
  [[nodiscard]] bool has_both_directions() const;
  // Those for lines of one direction, with the spare ones. Chinese, Japanese and Korean come first.
  [[nodiscard]] std::vector<const Language *> for_direction(bool is_vertical) const;
};

// Loads the languages. Fails for what neither engine would take.
FastSettings fast_settings(Context &context, const TextSettings &settings);

}  // namespace gpuimg
