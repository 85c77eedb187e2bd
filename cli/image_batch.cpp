#include "image_batch.hpp"

#include "image_output.hpp"
#include "interrupt.hpp"
#include "overwrite_guard.hpp"
#include "video.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

// The input's own name, if its extension names a format that can be written.
fs::path output_name(fs::path name, const ImageOperation &operation) {
  static const std::set<std::string> kLossless = {".tif", ".tiff", ".btf", ".tf8",
                                                  ".png", ".npy",  ".mrc", ".mrcs"};
  const std::string extension = lower_extension(name);
  if (extension == ".jpg" || extension == ".jpeg") {
    return operation.jpeg_becomes_png ? name.replace_extension(".png") : name;
  }
  if (kLossless.contains(extension) || (operation.apply_to_video && has_video_extension(name))) {
    return name;
  }
  return name.concat(operation.apply_to_video && is_y4m_file(name) ? ".y4m" : ".tif");
}

// What comes through a pipe has no name, so its first bytes give it one.
const char *name_by_content(std::string_view content) {
  constexpr size_t kMrcStampPlace = 208;
  return content.starts_with("\x89PNG")     ? "image.png"
         : content.starts_with("\xFF\xD8")  ? "image.jpg"
         : content.starts_with("\x93NUMPY") ? "image.npy"
         : content.size() > kMrcStampPlace && content.substr(kMrcStampPlace).starts_with("MAP ")
             ? "image.mrc"
             : "image.tif";
}

FilePlan plan_files(Run &run, const ImageOperation &operation) {
  const Flags &flags = run.flags();
  if (!flags.out_dir.empty()) {
    const Renaming rename = [&](const fs::path &name) { return output_name(name, operation); };
    return plan_folder(run.context(), flags, operation.extra_inputs, {rename}).front();
  }
  if (flags.files.size() != 2) {
    wrong_usage("name one input and one output, or any number of inputs and --out-dir DIR");
  }
  OverwriteGuard guard(list_inputs(run.context(), {flags.files[0]}, operation.extra_inputs), flags.report);
  guard.add_images("the result", flags.files[1], OverwriteGuard::InPlace::yes);
  for (const ImageOperation::OtherOutput &output : operation.other_outputs) {
    guard.add_images(output.flag, output.path);
  }
  return {.tasks = {{flags.files[0], flags.files[1]}}};
}

class Converter {
 public:
  Converter(Run &run, const ImageOperation &operation, const Task &task, const Report &report)
      : run_(run), operation_(operation), task_(task), report_(report) {}

  void convert() const {
    const bool may_be_video = static_cast<bool>(operation_.apply_to_video);
    const bool prints = is_standard_output(task_.output);
    if (prints && is_pipe(task_.input)) {
      convert_pipe(may_be_video);
    } else if (may_be_video && (is_y4m_file(task_.input) || (!prints && names_video_output(task_.output)))) {
      operation_.apply_to_video(*open_stream(), task_.output, report_);
    } else {
      convert_pages(open_reader(run_.context(), {task_.input}, operation_.reads_grey), task_.input);
    }
  }

 private:
  [[nodiscard]] std::unique_ptr<Y4mReader> open_stream() const {
    std::unique_ptr<Y4mReader> stream;
    IoThread([&] { stream = std::make_unique<Y4mReader>(task_.input); }).finish();
    return stream;
  }

  // From a pipe to standard output, only the content tells the format.
  void convert_pipe(bool may_be_video) const {
    const std::unique_ptr<Y4mReader> stream = open_stream();
    std::optional<std::string> image;
    IoThread([&] {
      if (!may_be_video || !stream->starts_as_video()) {
        image = stream->read_to_end();
      }
    }).finish();
    if (image) {
      convert_pages(open_reader_on(run_.context(), *image, stream->name(), operation_.reads_grey),
                    name_by_content(*image));
    } else {
      operation_.apply_to_video(*stream, task_.output, report_);
    }
  }

  // On standard output, the format is the one that `name` would get in --out-dir.
  void convert_pages(const Reader &reader, const std::string &name) const {
    gpuimg_writer_options options;
    gpuimg_writer_options_init(&options, sizeof options);
    options.jpeg_quality = run_.flags().jpeg_quality != 0 ? run_.flags().jpeg_quality : options.jpeg_quality;
    options.page_count = gpuimg_reader_page_count(reader.get());
    const std::string extension = lower_extension(output_name(name, operation_));
    ImageOutput output(run_.context(), task_.output, extension.empty() ? "tif" : extension.substr(1),
                       &options);
    report_.check(operation_.apply(reader.get(), output.get(), report_));
    stop_if_interrupted();
    operation_.finish_others();
    output.finish();
  }

  Run &run_;
  const ImageOperation &operation_;
  const Task &task_;
  const Report &report_;
};

}  // namespace

void run_on_images(Run &run, const ImageOperation &operation) {
  const FilePlan plan = plan_files(run, operation);
  run.plan(plan);
  operation.start();
  for (const Task &task : plan.tasks) {
    run.attempt(task, [&](const Report &report) { Converter(run, operation, task, report).convert(); });
  }
}

}  // namespace cli
