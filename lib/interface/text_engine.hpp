// The interface of an OCR module.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/text.hpp"
#include "core/view.hpp"

namespace gpuimg {

// All that an engine's results depend on, besides the page.
struct TextSettings {
  std::string language;
  std::string folder;  // absolute
  std::vector<std::pair<std::string, std::string>> variables;
  int32_t page_mode = 0;
  bool stock_model = false;  // the language's file as it is installed, and no tuned model

  bool operator==(const TextSettings &) const = default;
};

// Tesseract's coordinates have 16 bits.
constexpr int64_t kMaxEngineSide = INT16_MAX;

// What Tesseract's page mode 0 finds.
struct PageOrientation {
  int quarter_turns = 0;  // by which the text is turned anticlockwise
  double confidence = 0;  // 0 if there are too few letters to tell; 15 is sure
  std::string script;
  double script_confidence = 0;
};

// Reads pages for one thread at a time. A page's result does not depend on the pages before it.
class TextEngine {
 public:
  virtual ~TextEngine() = default;

  // `page` is one packed slice of 8-bit grey or RGB. `poll` is called now and then, and throws to stop.
  virtual TextElement read(const View &page, const std::function<void()> &poll) = 0;
  // For the language osd.
  virtual PageOrientation find_orientation(const View &page) = 0;
};

// Settings that have been checked. Safe to use from many threads.
class TextModel {
 public:
  virtual ~TextModel() = default;
  [[nodiscard]] virtual std::unique_ptr<TextEngine> start_engine() const = 0;
  // An estimate of the memory that an engine needs for such a page, its model included.
  [[nodiscard]] virtual int64_t working_bytes(const View &page) const = 0;
};

class TextBackend {
 public:
  virtual ~TextBackend() = default;
  // Where language files are when the caller names no folder.
  virtual std::string default_folder() = 0;
  // Fails for a variable that is unknown or cannot be set, and for a value of the wrong type.
  virtual bool is_default(const std::string &variable, const std::string &value) = 0;
  // Refuses missing or damaged languages and wrong variables, in a small part of an engine's start-up time.
  virtual std::unique_ptr<TextModel> prepare(const TextSettings &settings) = 0;
};

}  // namespace gpuimg
