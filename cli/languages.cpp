#include <algorithm>

#include "command.hpp"
#include "core/printable.hpp"

namespace cli {
namespace {

class LanguagesCommand : public Command {
 public:
  LanguagesCommand() : Command("languages", "List the languages that ocr can read") {
    add_example("See what --lang takes", "gpuimg languages");
    add_flag("--tessdata-dir", "DIR", &tessdata_dir_, "Where the languages are");
  }

 private:
  void work(Run &run) override {
    const Report report;
    report.check(gpuimg_ocr_languages(run.context(), text_or_null(tessdata_dir_), report));
    std::string names = gpuimg_report_text(report, "languages");
    if (names.empty()) {
      run.console().warn(std::string("there are no languages in ") +
                         gpuimg_report_text(report, "tessdata_dir"));
      return;
    }
    names = gpuimg::printable(names);
    std::replace(names.begin(), names.end(), '+', '\n');
    Output().write(names + '\n');
  }

  std::string tessdata_dir_;
};

}  // namespace

std::unique_ptr<Command> make_languages_command() {
  return std::make_unique<LanguagesCommand>();
}

}  // namespace cli
