#pragma once

#include "backends/text_engine.hpp"
#include "runtime/context.hpp"

namespace gpuimg {

// One call's access to the Tesseract engines that a context keeps.
class Engines {
 public:
  // Checks the settings. Their folder may be relative, or empty for the default.
  Engines(Context &context, TextSettings settings);

  [[nodiscard]] const TextModel &model() const { return *model_; }

  // Reads with an idle engine of these settings, or else starts one on this thread.
  TextElement read(const View &page, const std::function<void()> &poll) const;

 private:
  class Store;

  Store &store_;
  TextSettings settings_;
  std::shared_ptr<const TextModel> model_;
};

}  // namespace gpuimg
