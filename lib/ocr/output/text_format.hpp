#pragma once

#include <memory>
#include <utility>

#include "ocr/document.hpp"

namespace gpuimg {

// Lays out one document, a page at a time.
class TextFormat {
 public:
  virtual ~TextFormat() = default;

  // The page, after whatever must stand before it. `number` counts from 0.
  std::string add(const PageOrigin &origin, const TextElement &page, int64_t number) {
    std::string text = std::exchange(has_begun_, true) ? separator() : opening(origin);
    add_page(text, origin, page, number);
    return text;
  }

  [[nodiscard]] virtual std::string ending() const { return {}; }

 private:
  [[nodiscard]] virtual std::string opening(const PageOrigin & /*first*/) const { return {}; }
  [[nodiscard]] virtual std::string separator() const { return {}; }
  virtual void add_page(std::string &text, const PageOrigin &origin, const TextElement &page,
                        int64_t number) = 0;

  bool has_begun_ = false;
};

// Refuses a GPUIMG_OUTPUT_ value that is not text, or cannot hold the pages. `language` is as Tesseract's -l.
std::unique_ptr<TextFormat> make_text_format(int32_t format, const std::string &language, int64_t page_count);

// Whether the pages for a GPUIMG_OUTPUT_ value must come with their structure.
bool shows_structure(int32_t format);

std::unique_ptr<TextFormat> make_alto_format(const std::string &language);
std::unique_ptr<TextFormat> make_hocr_format(const std::string &language);
std::unique_ptr<TextFormat> make_json_format(const std::string &language);
std::unique_ptr<TextFormat> make_markdown_format();
std::unique_ptr<TextFormat> make_page_xml_format(const std::string &language);

}  // namespace gpuimg
