#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "command.hpp"
#include "ocr_formats.hpp"
#include "transcript.hpp"

namespace cli {
namespace {

// Else glibc keeps freed pages in the heap of the thread that decoded them, and each heap creeps up to the
// most that it ever held.
void return_freed_pages_to_the_system() {
#ifdef __GLIBC__
  constexpr int kSmallPageBytes = 256 << 10;
  mallopt(M_MMAP_THRESHOLD, kSmallPageBytes);
#endif
}

class OcrCommand : public Command {
 public:
  explicit OcrCommand(CLI::App &program) : Command(program, "ocr", "Read the text of scanned pages") {
    gpuimg_ocr_options_init(&options_, sizeof options_);
    CLI::Option *base =
        app_.add_option("-o", base_, "Write BASE.txt, BASE.pdf and so on, not to standard output");
    app_.add_option("--format", format_names_, "Any of txt, hocr, tsv, alto and pdf; by default txt")
        ->type_name("NAME,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    CLI::Option *preview = app_.add_option(
        "--preview", preview_, "Draw the lines, their order and doubtful words into an image file");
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
    app_.add_flag_callback(
        "--redo", [this] { options_.redo = 1; }, "Replace the invisible text of an earlier OCR in a PDF");
    add_shared_flags("Images, PDFs, folders, lists of files, or - for standard input");
    base->type_name("BASE")->excludes("--out-dir");
    preview->type_name("FILE")->excludes("--out-dir");
  }

 private:
  // One reader for all `inputs`, so that pages of different files are read at the same time.
  void read(Run &run, const Task &task, const std::vector<std::string> &inputs,
            const std::vector<Destination> &destinations) const {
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
      Transcript transcript(run, reader.get(), destinations);
      transcript.attach(options);
      transcript.finish(gpuimg_ocr_file(context, reader.get(), &options, nullptr, report), report);
    });
  }

  [[nodiscard]] std::set<const OcrFormat *> formats() const {
    std::set<const OcrFormat *> chosen;
    for (const std::string &name : format_names_) {
      if (find_ocr_format(name) == nullptr) {
        wrong_usage("--format is '" + name +
                    "'; it takes txt, hocr, tsv, alto or pdf, or several with commas");
      }
      chosen.insert(find_ocr_format(name));
    }
    return chosen;
  }

  // An input is a task as long as any of its outputs is wanted.
  FilePlan plan_outputs(Run &run, std::map<std::string, std::vector<Destination>> &wanted) const {
    std::vector<Renaming> renamings;
    for (const OcrFormat *format : formats()) {
      renamings.emplace_back(
          [format](std::filesystem::path name) { return name.replace_extension(format->extension); });
    }
    const std::vector<FilePlan> plans = plan_folder(run.flags(), renamings);
    FilePlan whole;
    for (size_t index = 0; const OcrFormat *format : formats()) {
      const FilePlan &plan = plans[index++];
      for (const Task &task : plan.tasks) {
        if (!wanted.contains(task.input)) {
          whole.tasks.push_back(task);
        }
        wanted[task.input].push_back({format->value, task.output});
      }
      whole.skipped = plan.skipped + plan.tasks.size() - whole.tasks.size();
    }
    return whole;
  }

  void read_into_folder(Run &run) const {
    std::map<std::string, std::vector<Destination>> wanted;
    const FilePlan plan = plan_outputs(run, wanted);
    run.plan(plan);
    std::vector<std::string> inputs;
    std::vector<Destination> destinations;
    for (const Task &task : plan.tasks) {
      if (!pages_.empty()) {
        read(run, task, {task.input},
             wanted[task.input]);  // a reader of its own makes pages count from its start
        continue;
      }
      for (const Destination &destination : wanted[task.input]) {
        destinations.push_back({destination.format, destination.path, std::ssize(inputs)});
      }
      inputs.push_back(task.input);
    }
    if (!inputs.empty()) {
      read(run, {}, inputs, destinations);
    }
  }

  void read_as_one(Run &run) const {
    const bool prints = base_.empty() || base_ == "-";
    std::vector<Destination> destinations;
    for (const OcrFormat *format : formats()) {
      destinations.push_back({format->value, prints ? "" : base_ + format->extension});
    }
    if (prints && destinations.size() > 1) {
      wrong_usage("several formats cannot share standard output; give -o BASE or --out-dir DIR");
    }
    if (prints && destinations[0].format == GPUIMG_OUTPUT_PDF && isatty(STDOUT_FILENO) != 0) {
      wrong_usage("a PDF is not for a terminal; give -o BASE, or redirect standard output");
    }
    if (!preview_.empty()) {
      destinations.push_back({GPUIMG_OUTPUT_PREVIEW, preview_});
    }
    for (const Destination &destination : destinations) {
      if (!destination.path.empty()) {
        check_apart_from_report(run.flags(), destination.path);
        check_spares_inputs(run.context(), run.flags().files, destination.format, destination.path);
      }
    }
    read(run, {}, run.flags().files, destinations);
  }

  void work(Run &run) override {
    return_freed_pages_to_the_system();
    if (run.flags().out_dir.empty()) {
      read_as_one(run);
    } else {
      read_into_folder(run);
    }
  }

  gpuimg_ocr_options options_{};
  std::string base_;
  std::vector<std::string> format_names_ = {"txt"};
  std::string preview_;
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
