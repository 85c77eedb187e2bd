// gpuimg-tesseract: stands in for the tesseract command. Its clients read its messages, so some are
// Tesseract's.
#include <cstdlib>
#include <list>

#include "../inputs.hpp"
#include "../interrupt.hpp"
#include "../library.hpp"
#include "../output.hpp"
#include "../overwrite_guard.hpp"
#include "../probe.hpp"
#include "arguments.hpp"
#include "boxes.hpp"
#include "core/printable.hpp"
#include "orientation_search.hpp"

namespace cli::tesseract {
namespace {

// The release whose command line and outputs this follows.
constexpr const char *kTesseractVersion = "5.3.0";

constexpr const char *kHelp = R"(Usage:
  gpuimg-tesseract IMAGE|LIST|stdin OUTBASE|stdout [OPTION]... [txt|hocr|tsv|alto|pdf|makebox|CONFIG]...
  gpuimg-tesseract --list-langs | --print-parameters | --version | --help

Options, as Tesseract's:
  -l LANG[+LANG]        The languages; by default eng
  --psm N               The page segmentation mode; 0 tells the orientation, and 2 the skew
  --oem 1|3             The neural network, which is the only recogniser
  --dpi N               Overrides the pages' own resolution
  -c NAME=VALUE         A variable; repeatable
  --tessdata-dir DIR    Where the languages are
  --user-words FILE     More words for the dictionary
  --user-patterns FILE  More patterns for it

GPUIMG_DEVICE chooses the device, and OMP_THREAD_LIMIT limits the threads.
)";

void tell(const std::string &text) {
  std::fputs(text.c_str(), stderr);
}

void tell_line(const std::string &message) {
  tell(gpuimg::printable(message) + "\n");
}

void list_languages(const Arguments &arguments) {
  const Report report;
  report.check(gpuimg_ocr_languages(nullptr, text_or_null(arguments.tessdata_dir), report));
  std::string names = gpuimg_report_text(report, "languages");
  names += names.empty() ? "" : "+";
  const auto count = std::count(names.begin(), names.end(), '+');
  std::replace(names.begin(), names.end(), '+', '\n');
  Output().write(std::string("List of available languages in \"") +
                 gpuimg_report_text(report, "tessdata_dir") + "\" (" + std::to_string(count) + "):\n" +
                 names);
}

Context make_context() {
  gpuimg_context_options options;
  gpuimg_context_options_init(&options, sizeof options);
  const char *limit = std::getenv("OMP_THREAD_LIMIT");
  options.threads = limit != nullptr ? std::max(std::atoi(limit), 0) : 0;
  options.probe = probe_driver;
  const Report report;
  gpuimg_context *context = nullptr;
  report.check(gpuimg_context_create(&options, &context, report));
  return Context(context);
}

// An output that passes through this program: to standard output, or text, whose form feeds it replaces.
struct Relay {
  Output output;
  std::string form_feed;
  std::exception_ptr failure;

  static int32_t write(void *user_data, const void *bytes, size_t count) {
    auto &self = *static_cast<Relay *>(user_data);
    try {
      std::string text;
      for (const char &byte : std::string_view(static_cast<const char *>(bytes), count)) {
        text += byte == '\f' ? std::string_view(self.form_feed) : std::string_view(&byte, 1);
      }
      self.output.write(text);
      return 0;
    } catch (...) {
      self.failure = std::current_exception();
      return 1;
    }
  }

  Relay(const std::string &path, std::string separator) : output(path), form_feed(std::move(separator)) {}
};

class Job {
 public:
  explicit Job(const Arguments &arguments)
      : arguments_(arguments),
        variables_(c_strings(arguments.variables)),
        reader_(open_reader(context_.get(), {arguments.image}, false)) {
    gpuimg_ocr_options_init(&options_, sizeof options_);
    options_.language = text_or_null(arguments.language);
    options_.tessdata_dir = text_or_null(arguments.tessdata_dir);
    options_.pages = text_or_null(arguments.pages);
    options_.variables = variables_.data();
    options_.variable_count = variables_.size();
    options_.dpi = arguments.dpi;
    options_.progress = [](void *, int64_t, int64_t) -> int32_t { return interrupted() ? 1 : 0; };
  }

  int run() {
    const int32_t mode = arguments_.page_mode.value_or(options_.page_mode);
    check_outputs_spare_inputs(mode);
    if (mode == kOrientationMode || mode == kSkewMode) {
      return tell_orientations(mode);
    }
    options_.page_mode = mode;
    return write_outputs();
  }

 private:
  [[nodiscard]] std::string path_for(const char *extension) const {
    return arguments_.base == "-" ? "-" : arguments_.base + extension;
  }

  void check_outputs_spare_inputs(int32_t mode) const {
    using InPlace = OverwriteGuard::InPlace;
    if (arguments_.base == "-" || mode == kSkewMode) {
      return;
    }
    std::vector<std::string> extras = files_named_in(arguments_.variables);
    extras.insert(extras.end(), arguments_.configs.begin(), arguments_.configs.end());
    OverwriteGuard guard(list_inputs(context_.get(), {arguments_.image}, extras), "");
    if (mode == kOrientationMode) {
      guard.add_file("the result", path_for(".osd"));
      return;
    }
    for (const OcrFormat *format : arguments_.formats) {
      const bool keeps_pages = format->value == GPUIMG_OUTPUT_PDF && !arguments_.has_text_only_pdf;
      guard.add_file("the result", path_for(format->extension), keeps_pages ? InPlace::yes : InPlace::no);
    }
    guard.add_file("the result", arguments_.has_boxes ? path_for(".box") : "");
  }

  // Gives the exit status, unless nothing could be read.
  [[nodiscard]] int conclude(gpuimg_status status) const {
    stop_if_interrupted();
    for (int64_t i = 0; i < gpuimg_report_warning_count(report_) && !arguments_.is_quiet; ++i) {
      tell_line(std::string("Warning: ") + gpuimg_report_warning(report_, i));
    }
    if (status != GPUIMG_ERROR_PARTIAL) {
      report_.check(status);
      return EXIT_SUCCESS;
    }
    for (int64_t i = 0; i < gpuimg_report_failure_count(report_); ++i) {
      tell_line(std::string("Error: ") + gpuimg_report_failure(report_, i, nullptr));
    }
    return EXIT_FAILURE;
  }

  int write_outputs() {
    std::list<std::string> paths;
    std::list<Relay> relays;
    std::vector<gpuimg_ocr_output> outputs;
    for (const OcrFormat *format : arguments_.formats) {
      const bool lacks_images = format->value == GPUIMG_OUTPUT_PDF && arguments_.has_text_only_pdf;
      const bool is_text = format->value == GPUIMG_OUTPUT_TEXT;
      gpuimg_ocr_output &output = outputs.emplace_back();
      gpuimg_ocr_output_init(&output, sizeof output,
                             lacks_images ? GPUIMG_OUTPUT_TEXT_ONLY_PDF : format->value, nullptr);
      if (is_text || arguments_.base == "-") {
        output.write = Relay::write;
        output.user_data =
            &relays.emplace_back(path_for(format->extension), is_text ? arguments_.page_separator : "\f");
      } else {
        output.path = paths.emplace_back(path_for(format->extension)).c_str();
      }
    }
    if (arguments_.has_boxes) {
      options_.user_data = &relays.emplace_back(path_for(".box"), "\f");
      options_.on_page = [](void *relay, int64_t /*page*/, const gpuimg_document *document) {
        const std::string text = box_text(document);
        return Relay::write(relay, text.data(), text.size());
      };
    }
    options_.outputs = outputs.data();
    options_.output_count = outputs.size();
    const gpuimg_status status = gpuimg_ocr_file(context_.get(), reader_.get(), &options_, nullptr, report_);
    for (const Relay &relay : relays) {
      if (relay.failure) {
        std::rethrow_exception(relay.failure);
      }
    }
    const int exit_status = conclude(status);
    for (Relay &relay : relays) {
      relay.output.commit();
    }
    return exit_status;
  }

  int tell_orientations(int32_t mode) {
    const bool wants_turn = mode == kOrientationMode;
    const OrientationSearch search(context_.get(), reader_.get(), options_);
    const int64_t first = arguments_.pages.empty() ? 0 : std::stoll(arguments_.pages) - 1;
    const int64_t end = arguments_.pages.empty() ? gpuimg_reader_page_count(reader_.get()) : first + 1;
    int exit_status = EXIT_SUCCESS;
    std::string text;
    for (int64_t page = first; page < end; ++page) {
      try {
        if (const std::optional<Orientation> found =
                wants_turn ? search.find_turn(page) : search.find_skew(page)) {
          text += wants_turn ? orientation_text(*found, page) : skew_text(*found);
          continue;
        }
        tell(wants_turn ? "Too few characters. Skipping this page\n" : "Empty page!!\n");
      } catch (const Failure &failure) {
        if (end - first == 1 || failure.status() == GPUIMG_ERROR_CANCELLED ||
            failure.status() == GPUIMG_ERROR_MODEL) {
          throw;
        }
        tell_line(std::string("Error: ") + failure.what());
      }
      exit_status = EXIT_FAILURE;
    }
    stop_if_interrupted();
    if (!wants_turn) {
      tell(text);
    } else if (!text.empty()) {
      Output output(path_for(".osd"));
      output.write(text);
      output.commit();
    }
    return exit_status;
  }

  const Arguments &arguments_;
  std::vector<const char *> variables_;
  Context context_ = make_context();
  Reader reader_;
  gpuimg_ocr_options options_{};
  Report report_;
};

int perform(const Arguments &arguments) {
  for (const std::string &warning : arguments.warnings) {
    tell_line(warning);
  }
  switch (arguments.action) {
    case Arguments::Action::read:
      return Job(arguments).run();
    case Arguments::Action::help:
      Output().write(kHelp);
      break;
    case Arguments::Action::version:
      // pytesseract takes all up to the second space for the number.
      Output().write(std::string("tesseract ") + kTesseractVersion + "\n gpuimg-tesseract " +
                     gpuimg_version() + "\n");
      break;
    case Arguments::Action::list_languages:
      list_languages(arguments);
      break;
    case Arguments::Action::print_parameters:
      Output().write(own_parameters(arguments));
      break;
  }
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace cli::tesseract

int main(int argc, char **argv) {
  if (argc == 3 && argv[1] == cli::kProbeArgument) {
    cli::list_driver_and_exit(argv[2]);
  }
  try {
    cli::hold_closed_streams();
    cli::catch_interrupts();
    return cli::tesseract::perform(cli::tesseract::parse_arguments({argv + std::min(argc, 1), argv + argc}));
  } catch (const cli::Failure &failure) {
    const std::string lead = failure.status() == GPUIMG_ERROR_LIMIT ? "Error: Image too large: " : "Error: ";
    cli::tesseract::tell_line(lead + failure.what());
  } catch (const std::exception &error) {
    cli::tesseract::tell_line(std::string("Error: ") + error.what());
  }
  return EXIT_FAILURE;
}
