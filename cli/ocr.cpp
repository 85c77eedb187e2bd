#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <climits>
#include <cstring>
#include <sstream>
#include <thread>

#include "command.hpp"
#include "core/header_text.hpp"
#include "core/page_path.hpp"
#include "ocr_formats.hpp"
#include "overwrite_guard.hpp"
#include "transcript.hpp"

namespace cli {
namespace {

// glibc keeps a freed page in the heap of the thread that decoded it, so every heap stays at its peak. With
// many threads that is much memory. With few it is worth it: fresh memory takes a tenth of a page's time.
void choose_whether_to_keep_freed_pages([[maybe_unused]] unsigned threads) {
#ifdef __GLIBC__
  constexpr unsigned kFewThreads = 4;
  constexpr int kSmallPageBytes = 256 << 10;
  constexpr int kLargePageBytes = 32 << 20;
  const bool keeps = (threads == 0 ? std::thread::hardware_concurrency() : threads) <= kFewThreads;
  mallopt(M_MMAP_THRESHOLD, keeps ? kLargePageBytes : kSmallPageBytes);
  mallopt(M_TRIM_THRESHOLD, keeps ? 8 * kLargePageBytes : kSmallPageBytes);
#endif
}

// Whether an input of several pages has a PAGE XML file for each.
bool has_page_files(Run &run, const Task &task) {
  const auto exists = [&](int64_t page) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(gpuimg::path_of_page(task.output, page), ignored);
  };
  if (!exists(0)) {
    return false;
  }
  try {
    const int64_t count = gpuimg_reader_page_count(open_reader(run.context(), {task.input}, false).get());
    int64_t page = 1;
    while (page < count && exists(page)) {
      ++page;
    }
    return page == count && count > 1;
  } catch (const Failure &) {
    return false;  // reading it will tell why
  }
}

class OcrCommand : public Command {
 public:
  OcrCommand() : Command("ocr", "Read the text of scanned pages") {
    gpuimg_ocr_options_init(&options_, sizeof options_);
    add_example("Print the text of a page", "gpuimg ocr page.png");
    add_example("Make one searchable PDF of several scans", "gpuimg ocr scans/*.tif -o book.pdf");
    add_example("Read each file of a folder, in English and German",
                "gpuimg ocr scans/ --lang eng+deu --out-dir text");
    add_flag("-o", "NAME", &base_,
             "Write NAME.txt, NAME.pdf and so on; or the file itself, as in -o book.pdf")
        .excludes = {"--out-dir"};
    add_flag("--format", "NAME,...", &format_names_,
             "Any of txt, md, json, hocr, tsv, alto, page and pdf; by default txt, or what -o ends in");
    add_flag("--preview", "FILE", &preview_,
             "Draw lines, their order, roles, cells and doubtful text into an image file")
        .excludes = {"--out-dir"};
    add_flag("-l", "LANG", &language_, "Tesseract's language, such as deu+fra; by default eng").alias =
        "--lang";
    add_flag("--psm", "N", &options_.page_mode, "Tesseract's page segmentation mode; by default 3");
    add_number("--dpi", "N", options_.dpi, "Overrides the pages' own resolution");
    add_flag("--pages", "RANGES", &pages_, "Such as 1-5,8,11-; with --out-dir, of each input");
    add_flag("--tessdata-dir", "DIR", &tessdata_dir_, "Where the languages are");
    add_flag("-c", "NAME=VALUE", &variables_, "A Tesseract variable; repeatable");
    add_choice(
        "--engine", options_.engine,
        {{"auto", GPUIMG_ENGINE_AUTO}, {"fast", GPUIMG_ENGINE_FAST}, {"tesseract", GPUIMG_ENGINE_TESSERACT}},
        "By default auto");
    add_switch("--stock-model", options_.stock_model,
               "Read with the language's own network, not gpuimg's tuned one");
    add_switch("--redo", options_.redo, "Replace the invisible text of an earlier OCR in a PDF");
    add_shared_flags("Images, PDFs, folders, lists of files, or - for standard input");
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
    for (const std::string &names : format_names_) {
      std::istringstream stream(names);
      for (std::string name; std::getline(stream, name, ',');) {
        if (find_ocr_format(name) == nullptr) {
          wrong_usage("--format is '" + name +
                      "'; it takes txt, md, json, hocr, tsv, alto, page or pdf, or several with commas");
        }
        chosen.insert(find_ocr_format(name));
      }
    }
    if (chosen.empty()) {
      const OcrFormat *named = ocr_format_of_file(gpuimg::lower_case(base_));
      chosen.insert(named != nullptr ? named : find_ocr_format("txt"));
    }
    return chosen;
  }

  // If -o ends in the extension of a chosen format, it names that file, and the others go beside it.
  [[nodiscard]] std::string path_for(const OcrFormat &format) const {
    const OcrFormat *named = ocr_format_of_file(gpuimg::lower_case(base_));
    if (!formats().contains(named)) {
      return base_ + format.extension;
    }
    return named == &format
               ? base_
               : base_.substr(0, base_.size() - std::strlen(named->extension)) + format.extension;
  }

  // An input is a task as long as any of its outputs is wanted.
  FilePlan plan_outputs(Run &run, std::map<std::string, std::vector<Destination>> &wanted) const {
    std::vector<Renaming> renamings;
    for (const OcrFormat *format : formats()) {
      renamings.emplace_back(
          [format](std::filesystem::path name) { return name.replace_extension(format->extension); });
    }
    const std::vector<FilePlan> plans =
        plan_folder(run.context(), run.flags(), files_named_in(variables_), renamings);
    FilePlan whole;
    for (size_t index = 0; const OcrFormat *format : formats()) {
      const FilePlan &plan = plans[index++];
      for (const Task &task : plan.tasks) {
        if (format->value == GPUIMG_OUTPUT_PAGE_XML && run.flags().skip_existing &&
            has_page_files(run, task)) {
          continue;
        }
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
        // With a reader of its own, --pages counts from the start of this input.
        read(run, task, {task.input}, wanted[task.input]);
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

  [[nodiscard]] std::vector<Destination> sole_destinations() const {
    if (const std::string name = base_.substr(base_.rfind('/') + 1);
        !base_.empty() && (name.empty() || name == "." || name == "..")) {
      wrong_usage("-o names the folder " + base_ + "; add a file name, or use --out-dir");
    }
    const bool prints = base_.empty() || is_standard_output(base_);
    std::vector<Destination> destinations;
    for (const OcrFormat *format : formats()) {
      destinations.push_back({format->value, prints ? "-" : path_for(*format)});
    }
    if (prints && destinations.size() > 1) {
      wrong_usage("several formats cannot share standard output; give -o NAME or --out-dir DIR");
    }
    if (prints && destinations[0].format == GPUIMG_OUTPUT_PDF && isatty(STDOUT_FILENO) != 0) {
      wrong_usage("a PDF is not for a terminal; give -o NAME, or redirect standard output");
    }
    if (is_standard_output(preview_)) {
      wrong_usage("the --preview of ocr cannot go to standard output; name an image file");
    }
    return destinations;
  }

  void read_as_one(Run &run) const {
    using InPlace = OverwriteGuard::InPlace;
    std::vector<Destination> destinations = sole_destinations();
    OverwriteGuard guard(list_inputs(run.context(), run.flags().files, files_named_in(variables_)),
                         run.flags().report);
    for (const Destination &destination : destinations) {
      // Only a PDF keeps what its input held.
      guard.add_file("the result", destination.path,
                     destination.format == GPUIMG_OUTPUT_PDF ? InPlace::yes : InPlace::no);
    }
    if (!preview_.empty()) {
      guard.add_images("--preview", preview_);
      destinations.push_back({GPUIMG_OUTPUT_PREVIEW, preview_});
    }
    read(run, {}, run.flags().files, destinations);
  }

  void work(Run &run) override {
    choose_whether_to_keep_freed_pages(run.flags().memory_limit.empty() ? run.flags().threads : UINT_MAX);
    if (run.flags().out_dir.empty()) {
      read_as_one(run);
    } else {
      read_into_folder(run);
    }
  }

  gpuimg_ocr_options options_{};
  std::string base_;
  std::vector<std::string> format_names_;
  std::string preview_;
  std::string language_;
  std::string pages_;
  std::string tessdata_dir_;
  std::vector<std::string> variables_;
};

}  // namespace

std::unique_ptr<Command> make_ocr_command() {
  return std::make_unique<OcrCommand>();
}

}  // namespace cli
