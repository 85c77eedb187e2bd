#pragma once

#include <optional>
#include <vector>

#include "../library.hpp"
#include "orientation.hpp"

namespace cli::tesseract {

// Finds how pages lie, in whatever script they are. Reading a page is quick and needs few words, but tells
// only if the language is right; Tesseract's detector knows many scripts, but not all.
class OrientationSearch {
 public:
  // With the language "osd", or none, the options' language is one that is installed.
  OrientationSearch(gpuimg_context *context, gpuimg_reader *reader, const gpuimg_ocr_options &options);

  // Each gives nothing for a page without text, and fails for one that cannot be decoded.
  [[nodiscard]] std::optional<Orientation> find_turn(int64_t page) const;
  [[nodiscard]] std::optional<Orientation> find_skew(int64_t page) const { return read(page, first_).found; }

 private:
  struct Reading {
    std::optional<Orientation> found;
    bool is_blank = false;  // the page has nothing like a line
  };

  [[nodiscard]] bool is_installed(const std::string &language) const;
  [[nodiscard]] std::vector<std::string> other_scripts() const;
  gpuimg_status run(int64_t page, gpuimg_ocr_options options, gpuimg_document **document,
                    const Report &report) const;
  [[nodiscard]] Reading read(int64_t page, const std::string &language) const;
  [[nodiscard]] std::optional<Orientation> detect(int64_t page) const;

  gpuimg_context *context_;
  gpuimg_reader *reader_;
  gpuimg_ocr_options options_;
  std::vector<std::string> installed_;
  std::string first_;  // the language that is tried first
};

}  // namespace cli::tesseract
