#include "image_batch.hpp"

#include "interrupt.hpp"
#include "video.hpp"
#include "y4m.hpp"

namespace cli {
namespace {

// The input's own name wherever its extension will do.
std::filesystem::path output_name(std::filesystem::path name, const ImageOperation &operation) {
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

FilePlan plan_files(const Flags &flags, const ImageOperation &operation) {
  if (!flags.out_dir.empty()) {
    return plan_folder(flags, {[&](const auto &name) { return output_name(name, operation); }}).front();
  }
  if (flags.files.size() != 2) {
    wrong_usage("name one input and one output, or any number of inputs and --out-dir DIR");
  }
  check_apart_from_report(flags, flags.files[1]);
  return {.tasks = {{flags.files[0], flags.files[1]}}};
}

void convert(gpuimg_context *context, const Flags &flags, const Task &task, const ImageOperation &operation,
             const Report &report) {
  const Reader reader = open_reader(context, {task.input}, operation.reads_grey);
  gpuimg_writer_options options;
  gpuimg_writer_options_init(&options, sizeof options);
  options.jpeg_quality = flags.jpeg_quality != 0 ? flags.jpeg_quality : options.jpeg_quality;
  options.page_count = gpuimg_reader_page_count(reader.get());
  const Report writing;
  gpuimg_writer *opened = nullptr;
  writing.check(gpuimg_writer_open(context, task.output.c_str(), &options, &opened, writing));
  const Writer writer(opened);
  report.check(operation.apply(reader.get(), writer.get(), report));
  stop_if_interrupted();
  operation.finish_others();
  writing.check(gpuimg_writer_finish(writer.get(), writing));
}

}  // namespace

void run_on_images(Run &run, const ImageOperation &operation) {
  gpuimg_context *context = run.context();
  const FilePlan plan = plan_files(run.flags(), operation);
  run.plan(plan);
  for (const Task &task : plan.tasks) {
    run.attempt(task, [&](const Report &report) {
      if (operation.apply_to_video && is_video_task(task)) {
        operation.apply_to_video(task, report);
      } else {
        convert(context, run.flags(), task, operation, report);
      }
    });
  }
}

}  // namespace cli
