#include "backends/tesseract/variables.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>

#include "core/error.hpp"

namespace gpuimg::tess {
namespace {

// Tesseract lists its variables only to a stream.
std::string print_variables(const Api &api) {
  char *text = nullptr;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  if (stream == nullptr) {
    throw std::bad_alloc();
  }
  api.PrintVariables(stream);
  const bool complete = std::fclose(stream) == 0;
  const std::unique_ptr<char, void (*)(void *)> owner(text, std::free);
  if (!complete) {
    throw std::bad_alloc();
  }
  return {text, size};
}

std::optional<std::string> value_of(const Api &api, const char *name) {
  if (int integer = 0; api.GetIntVariable(name, &integer)) {
    return join(integer);
  }
  if (bool flag = false; api.GetBoolVariable(name, &flag)) {
    return join(flag);
  }
  if (double real = 0; api.GetDoubleVariable(name, &real)) {
    return join(std::setprecision(std::numeric_limits<double>::max_digits10), real);
  }
  const char *text = api.GetStringVariable(name);
  return text != nullptr ? std::optional<std::string>(text) : std::nullopt;
}

template <class T>
std::optional<T> parsed(const std::string &value) {
  std::istringstream stream(value);
  stream.imbue(std::locale::classic());
  T number{};
  return stream >> number && stream.eof() ? std::optional(number) : std::nullopt;
}

struct Refusal {
  std::string_view words;  // sought in the name, with an underscore added at each end
  const char *why;
};

constexpr const char *kDebugs = "it is for debugging or training; use the tesseract command for that";
constexpr const char *kOfCommand = "it is read only by the tesseract command";
constexpr const char *kOfItsHocr =
    "the hOCR has no boxes, fonts or choices for characters; use the tesseract command for those";
constexpr std::array kRefusals = {
    Refusal{"_hocr_", kOfItsHocr},
    Refusal{"_lstm_choice_mode_", kOfItsHocr},
    Refusal{"_tessedit_pageseg_mode_", "give the page mode as an option (--psm)"},
    Refusal{"_user_defined_dpi_", "give the resolution as an option (--dpi)"},
    Refusal{"_tessedit_page_number_", "give the pages as an option (--pages)"},
    Refusal{"_tessedit_create_", kOfCommand},
    Refusal{"_page_separator_", kOfCommand},
    Refusal{"_stream_filelist_", kOfCommand},
    Refusal{"_dotproduct_", kOfCommand},
    Refusal{"_debug", kDebugs},
    Refusal{"_show_", kDebugs},
    Refusal{"_display_", kDebugs},
    Refusal{"_dump_", kDebugs},
    Refusal{"_save_", kDebugs},
    Refusal{"_train", kDebugs},
    Refusal{"_from_boxes_", kDebugs},
    Refusal{"_from_line_boxes_", kDebugs},
    Refusal{"_write_images_", kDebugs},
    Refusal{"_write_params_", kDebugs},
    Refusal{"_output_ambig_", kDebugs},
    Refusal{"_blob_pause_", kDebugs},
    Refusal{"_init_config_only_", kDebugs},
};

void check_value(const Api &api, const std::string &name, const std::string &value) {
  const auto require = [&](bool holds, const char *kind) {
    check_argument(holds, "the variable ", name, " is '", value, "', but it must be ", kind);
  };
  if (int integer = 0; api.GetIntVariable(name.c_str(), &integer)) {
    require(parsed<int>(value).has_value(), "a whole number");
  } else if (bool flag = false; api.GetBoolVariable(name.c_str(), &flag)) {
    require(value.find_first_of("01TtFfYyNn") == 0, "0 or 1");
  } else if (double real = 0; api.GetDoubleVariable(name.c_str(), &real)) {
    require(parsed<double>(value).has_value(), "a number");
  }
}

}  // namespace

Variables read_all_variables(const Api &api) {
  Variables variables;
  std::istringstream lines(print_variables(api));
  for (std::string line; std::getline(lines, line);) {
    const std::string name = line.substr(0, line.find('\t'));
    if (const std::optional<std::string> value = value_of(api, name.c_str())) {
      variables.emplace(name, *value);
    }
  }
  return variables;
}

bool is_default(const Api &api, const std::string &name, const std::string &value) {
  // These two have been changed by now. The page mode's default counts only without the option.
  if ((name == "debug_file" && value.empty()) ||
      (name == "dotproduct" && (value == "auto" || value == "generic"))) {
    return true;
  }
  if (name == "tessedit_pageseg_mode") {
    return false;
  }
  if (int integer = 0; api.GetIntVariable(name.c_str(), &integer)) {
    return parsed<int>(value) == integer;
  }
  if (bool flag = false; api.GetBoolVariable(name.c_str(), &flag)) {
    return (value.find_first_of("1TtYy") == 0) == flag;
  }
  if (double real = 0; api.GetDoubleVariable(name.c_str(), &real)) {
    constexpr double kPrinted = 1e-5;  // `tesseract --print-parameters` gives six digits
    return std::abs(parsed<double>(value).value_or(HUGE_VAL) - real) <= kPrinted * std::abs(real);
  }
  return value_of(api, name.c_str()) == value;
}

void check_variable(const Api &api, const std::string &name, const std::string &value) {
  check_argument(value_of(api, name.c_str()).has_value(), "Tesseract has no variable called '", name,
                 "'; `tesseract --print-parameters` lists them");
  const std::string words = "_" + name + "_";
  for (const Refusal &refusal : kRefusals) {
    if (words.find(refusal.words) != std::string::npos && !is_default(api, name, value)) {
      fail(GPUIMG_ERROR_UNSUPPORTED, "the variable ", name, " cannot be set: ", refusal.why);
    }
  }
  check_value(api, name, value);
}

}  // namespace gpuimg::tess
