#pragma once

#include "interface/text_engine.hpp"
#include "runtime/context.hpp"

namespace gpuimg {

// The absolute folder of languages that an option names; an empty one stands for the default.
std::string language_folder(const std::string &folder);

// Fails for a variable that Tesseract lacks or that cannot be set, and for a value of the wrong type.
bool is_tesseracts_default(const std::string &variable, const std::string &value);

// One call's access to the Tesseract engines that a context keeps. Tesseract is loaded on first need. Safe to
// use from many threads.
class Engines {
 public:
  Engines(Context &context, TextSettings settings);

  // Checks the settings.
  const TextModel &model();

  // Uses an idle engine of these settings, or else starts one on this thread.
  TextElement read(const View &page, const std::function<void()> &poll);
  PageOrientation find_orientation(const View &page);

 private:
  class Store;

  void with_engine(const std::function<void(TextEngine &)> &work);

  Store &store_;
  TextSettings settings_;
  std::mutex mutex_;
  std::shared_ptr<const TextModel> model_;
};

}  // namespace gpuimg
