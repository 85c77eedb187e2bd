#pragma once

#include "interface/text_engine.hpp"
#include "ocr/recognition/language.hpp"
#include "runtime/context.hpp"

namespace gpuimg {

// A call's languages, page mode and variables, as the fast engine takes them.
struct FastSettings {
  std::vector<std::shared_ptr<const Language>> languages;  // in the caller's order
  // The vertical models of those, such as jpn_vert, for pages that seem to be set in columns.
  std::vector<std::shared_ptr<const Language>> for_columns;
  int32_t page_mode = 0;
  bool keeps_wide_spaces = false;
  double invert_below = 0.7;  // the sureness under which a line by itself is tried inverted, as in Tesseract
  // Why only Tesseract can do what was asked. The rest counts only if this is empty.
  std::string obstacle;
};

// Loads the languages. Fails for what neither engine would take.
FastSettings fast_settings(Context &context, const TextSettings &settings);

}  // namespace gpuimg
