// Tesseract's command line, turned into what gpuimg.h takes.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "../ocr_formats.hpp"

namespace cli::tesseract {

constexpr int32_t kOrientationMode = 0;
constexpr int32_t kSkewMode = 2;

struct Arguments {
  enum class Action { read, help, version, list_languages, print_parameters };

  Action action = Action::read;
  std::string image;  // "-" for standard input
  std::string base;   // "-" for standard output
  std::string language;
  std::string tessdata_dir;
  std::optional<int32_t> page_mode;
  double dpi = 0;
  std::string pages;
  std::set<const OcrFormat *> formats;
  bool has_boxes = false;
  bool has_text_only_pdf = false;
  std::string page_separator = "\f";
  bool is_quiet = false;
  std::vector<std::string> variables;  // those that the library takes, as NAME=VALUE
  std::vector<std::string> configs;    // the files that were read
  std::vector<std::string> warnings;
};

Arguments parse_arguments(const std::vector<std::string> &words);

// The variables that the command itself reads, as --print-parameters has them.
std::string own_parameters(const Arguments &arguments);

}  // namespace cli::tesseract
