#include "arguments.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "../library.hpp"
#include "io/files/text_file.hpp"

namespace cli::tesseract {
namespace {

using Action = Arguments::Action;

constexpr std::string_view kCreate = "tessedit_create_";

int32_t whole_number(const std::string &name, const std::string &text) {
  int32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) {
    wrong_usage(name + " is '" + text + "', but it must be a whole number");
  }
  return value;
}

// Tesseract takes the digits that the text starts with. Without any, the pages keep their own.
int32_t resolution(const std::string &text) {
  return static_cast<int32_t>(std::clamp<int64_t>(std::strtoll(text.c_str(), nullptr, 10), 0, INT32_MAX));
}

bool truth(const std::string &name, const std::string &text) {
  if (text.find_first_of("01TtFfYyNn") != 0) {
    wrong_usage(name + " is '" + text + "', but it must be 0 or 1");
  }
  return text.find_first_of("1TtYy") == 0;
}

void choose_output(Arguments &arguments, const std::string &name, bool is_wanted) {
  const OcrFormat *format = find_ocr_format(name.substr(kCreate.size()), kTesseractFormats);
  if (!is_wanted) {
    arguments.formats.erase(format);
  } else if (format != nullptr) {
    arguments.formats.insert(format);
  } else {
    throw Failure(GPUIMG_ERROR_UNSUPPORTED, name +
                                                " asks for an output that only tesseract writes; there are "
                                                "txt, hocr, tsv, alto, pdf and makebox");
  }
}

// The library has options for some variables, and refuses them as variables.
void set_variable(Arguments &arguments, const std::string &name, const std::string &value) {
  if (name == "tessedit_create_boxfile") {
    arguments.has_boxes = truth(name, value);
  } else if (name.starts_with(kCreate)) {
    choose_output(arguments, name, truth(name, value));
  } else if (name == "textonly_pdf") {
    arguments.has_text_only_pdf = truth(name, value);
  } else if (name == "tessedit_pageseg_mode") {
    arguments.page_mode = whole_number(name, value);
  } else if (name == "user_defined_dpi") {
    arguments.dpi = resolution(value);
  } else if (name == "tessedit_page_number") {
    const int64_t page = whole_number(name, value);
    arguments.pages = page < 0 ? "" : std::to_string(page + 1);
  } else if (name == "page_separator") {
    arguments.page_separator = value;
  } else if (name == "debug_file" && value == "/dev/null") {
    arguments.is_quiet = true;
  } else if (name != "chop_enable" && name != "wordrec_enable_assoc") {  // the legacy recogniser's
    arguments.variables.push_back(name + "=" + value);
  }
}

// 1 is the neural network. 3 is the default, which here is the neural network too.
void choose_recogniser(const std::string &text) {
  if (text != "1" && text != "3" && text != "lstm_only" && text != "default") {
    throw Failure(GPUIMG_ERROR_UNSUPPORTED,
                  "--oem is " + text + ", but only the neural network is here; use 1 or 3, or run tesseract");
  }
}

void set_option(Arguments &arguments, const std::string &option, const std::string &value) {
  static const std::map<std::string, std::string> variables = {{"--psm", "tessedit_pageseg_mode"},
                                                               {"--dpi", "user_defined_dpi"},
                                                               {"--user-words", "user_words_file"},
                                                               {"--user-patterns", "user_patterns_file"}};
  const size_t equals = value.find('=');
  if (option == "-l") {
    arguments.language = value;
  } else if (option == "--tessdata-dir") {
    arguments.tessdata_dir = value;
  } else if (option == "--oem") {
    choose_recogniser(value);
  } else if (option == "--loglevel") {
    arguments.is_quiet = value == "ERROR" || value == "FATAL" || value == "OFF";
  } else if (variables.contains(option)) {
    set_variable(arguments, variables.at(option), value);
  } else if (option != "-c") {
    wrong_usage("there is no option " + option + "; see --help");
  } else if (equals == std::string::npos) {
    wrong_usage("-c is '" + value + "', which is not of the form NAME=VALUE");
  } else {
    set_variable(arguments, value.substr(0, equals), value.substr(equals + 1));
  }
}

// One of Tesseract's own, or else a path.
std::string find_config(const Arguments &arguments, const std::string &name) {
  const Report report;
  if (gpuimg_ocr_languages(nullptr, text_or_null(arguments.tessdata_dir), report) == GPUIMG_OK) {
    for (const char *folder : {"/configs/", "/tessconfigs/"}) {
      if (std::string path = gpuimg_report_text(report, "tessdata_dir") + (folder + name);
          std::ifstream(path)) {
        return path;
      }
    }
  }
  return name;
}

// A name and a value on each line. A missing file is only a warning, in the words that Tesseract's clients
// expect.
void read_config(Arguments &arguments, const std::string &name) {
  constexpr const char *kSpace = " \t";
  const std::ifstream file(arguments.configs.emplace_back(find_config(arguments, name)), std::ios::binary);
  if (!file) {
    arguments.warnings.push_back("read_params_file: Can't open " + name);
  }
  std::ostringstream bytes;
  bytes << file.rdbuf();
  if (!gpuimg::is_plain_text(bytes.str())) {
    wrong_usage(
        name +
        " stands where a config file belongs, but is not text in UTF-8 or in UTF-16 with a byte order mark");
  }
  for (std::string &line : gpuimg::text_lines(bytes.str())) {
    line.erase(line.find_last_not_of(kSpace) + 1);
    line.erase(0, line.find_first_not_of(kSpace));
    if (line[0] != '#') {
      const size_t gap = std::min(line.find_first_of(kSpace), line.size());
      set_variable(arguments, line.substr(0, gap),
                   line.substr(std::min(line.find_first_not_of(kSpace, gap), line.size())));
    }
  }
}

void take_operands(Arguments &arguments, const std::vector<std::string> &operands) {
  if (operands.size() < 2) {
    wrong_usage("name an image and the base of the outputs' names; see --help");
  }
  arguments.image = operands[0] == "stdin" ? "-" : operands[0];
  arguments.base = operands[1] == "stdout" ? "-" : operands[1];
  for (size_t i = 2; i < operands.size(); ++i) {
    if (const OcrFormat *format = find_ocr_format(operands[i], kTesseractFormats)) {
      arguments.formats.insert(format);
    } else if (operands[i] == "makebox") {
      arguments.has_boxes = true;
    } else {
      read_config(arguments, operands[i]);
    }
  }
  if (arguments.formats.empty() && !arguments.has_boxes) {
    arguments.formats.insert(find_ocr_format("txt"));
  }
}

}  // namespace

Arguments parse_arguments(const std::vector<std::string> &words) {
  static const std::map<std::string, Action> actions = {{"-h", Action::help},
                                                        {"--help", Action::help},
                                                        {"--help-extra", Action::help},
                                                        {"-v", Action::version},
                                                        {"--version", Action::version},
                                                        {"--list-langs", Action::list_languages},
                                                        {"--print-parameters", Action::print_parameters}};
  Arguments arguments;
  std::vector<std::string> operands;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i].size() < 2 || words[i][0] != '-') {
      operands.push_back(words[i]);
    } else if (actions.contains(words[i])) {
      arguments.action = actions.at(words[i]);
    } else if (i + 1 == words.size()) {
      wrong_usage(words[i] + " is no option, or lacks its value; see --help");
    } else {
      set_option(arguments, words[i], words[i + 1]);
      ++i;
    }
  }
  if (arguments.action == Action::read) {
    take_operands(arguments, operands);
  }
  return arguments;
}

std::string own_parameters(const Arguments &arguments) {
  std::string text = "Tesseract parameters:\n";
  const auto add = [&](const std::string &name, const std::string &value, const std::string &meaning) {
    text += name + "\t" + value + "\t" + meaning + "\n";
  };
  for (const OcrFormat &format : kTesseractFormats) {
    add(std::string(kCreate).append(format.name), arguments.formats.contains(&format) ? "1" : "0",
        std::string("Write OUTBASE") + format.extension);
  }
  add("tessedit_create_boxfile", arguments.has_boxes ? "1" : "0", "Write OUTBASE.box");
  add("textonly_pdf", arguments.has_text_only_pdf ? "1" : "0", "Leave the images out of the PDF");
  add("tessedit_pageseg_mode", std::to_string(arguments.page_mode.value_or(3)), "As --psm");
  add("user_defined_dpi", std::to_string(static_cast<int>(arguments.dpi)), "As --dpi");
  add("tessedit_page_number", std::to_string(arguments.pages.empty() ? -1 : std::stoll(arguments.pages) - 1),
      "Read only this page, from 0; -1 for all");
  add("page_separator", arguments.page_separator, "Stands between the pages of text");
  return text;
}

}  // namespace cli::tesseract
