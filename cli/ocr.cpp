#include "command.hpp"
#include "transcript.hpp"

namespace cli {
namespace {

const char *text_or_null(const std::string &text) {
  return text.empty() ? nullptr : text.c_str();
}

class OcrCommand : public Command {
 public:
  explicit OcrCommand(CLI::App &program) : Command(program, "ocr", "Read the text of scanned pages") {
    gpuimg_ocr_options_init(&options_, sizeof options_);
    CLI::Option *base = app_.add_option("-o", base_, "Write all text to BASE.txt, not to standard output");
    app_.add_option("--format", format_, "The kind of output")->type_name("")->check(CLI::IsMember({"txt"}));
    app_.add_option("-l", language_, "Tesseract's language, such as deu+fra; by default eng")
        ->type_name("LANG");
    app_.add_option("--psm", options_.page_mode, "Tesseract's page segmentation mode")
        ->type_name("N")
        ->capture_default_str();
    app_.add_option("--dpi", options_.dpi, "Overrides the pages' own resolution")->type_name("N");
    app_.add_option("--pages", pages_, "Such as 1-5,8,11-; with --out-dir, of each input")
        ->type_name("RANGES");
    app_.add_option("--tessdata-dir", tessdata_dir_, "Where the languages are")->type_name("DIR");
    app_.add_option("-c", variables_, "A Tesseract variable; repeatable")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    add_choice(
        "--engine", options_.engine,
        {{"auto", GPUIMG_ENGINE_AUTO}, {"fast", GPUIMG_ENGINE_FAST}, {"tesseract", GPUIMG_ENGINE_TESSERACT}},
        "By default auto");
    add_shared_flags("The inputs");
    base->type_name("BASE")->excludes("--out-dir");
  }

 private:
  // One reader for all `inputs`, so that pages of different files are read at the same time.
  void read(Run &run, const Task &task, const std::vector<std::string> &inputs,
            const std::vector<std::string> &outputs) const {
    gpuimg_context *context = run.context();
    std::vector<const char *> variables = c_strings(variables_);
    gpuimg_ocr_options options = options_;
    options.language = text_or_null(language_);
    options.tessdata_dir = text_or_null(tessdata_dir_);
    options.pages = text_or_null(pages_);
    options.variables = variables.data();
    options.variable_count = variables.size();
    run.attempt(task, [&](const Report &report) {
      const Reader reader = open_reader(context, inputs, false);
      Transcript transcript(run, reader.get(), outputs);
      transcript.attach(options);
      transcript.finish(gpuimg_ocr_file(context, reader.get(), &options, nullptr, report), report);
    });
  }

  void read_into_folder(Run &run) const {
    const FilePlan plan =
        plan_folder(run.flags(), [&](std::filesystem::path name) { return name.replace_extension(format_); });
    run.plan(plan);
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    for (const Task &task : plan.tasks) {
      if (pages_.empty()) {
        inputs.push_back(task.input);
        outputs.push_back(task.output);
      } else {
        read(run, task, {task.input}, {task.output});  // a reader of its own makes pages count from its start
      }
    }
    if (!inputs.empty()) {
      read(run, {}, inputs, outputs);
    }
  }

  void work(Run &run) override {
    if (!run.flags().out_dir.empty()) {
      read_into_folder(run);
    } else if (base_.empty()) {
      read(run, {}, run.flags().files, {});
    } else {
      const std::string output = base_ + "." + format_;
      check_apart_from_report(run.flags(), output);
      read(run, {}, run.flags().files, {output});
    }
  }

  gpuimg_ocr_options options_{};
  std::string base_;
  std::string format_ = "txt";
  std::string language_;
  std::string pages_;
  std::string tessdata_dir_;
  std::vector<std::string> variables_;
};

}  // namespace

std::unique_ptr<Command> make_ocr_command(CLI::App &program) {
  return std::make_unique<OcrCommand>(program);
}

}  // namespace cli
