#include "image_output.hpp"

#include "interrupt.hpp"

namespace cli {

ImageOutput::ImageOutput(gpuimg_context *context, const std::string &path, const std::string &printed_format,
                         const gpuimg_writer_options *options) {
  const Report report;
  gpuimg_writer *opened = nullptr;
  if (is_standard_output(path)) {
    if (isatty(printed_.emplace().stream()) != 0) {
      wrong_usage("standard output is a terminal, which cannot show an image; name a file, or add a pipe");
    }
    report.check(gpuimg_writer_open_memory(context, printed_format.c_str(), options, &opened, report));
  } else if (!path.empty()) {
    report.check(gpuimg_writer_open(context, path.c_str(), options, &opened, report));
  }
  writer_.reset(opened);
}

void ImageOutput::finish() {
  if (!writer_) {
    return;
  }
  const Report report;
  report.check(gpuimg_writer_finish(writer_.get(), report));
  if (printed_) {
    size_t count = 0;
    const auto *bytes = static_cast<const char *>(gpuimg_writer_bytes(writer_.get(), &count));
    IoThread([&] { printed_->write({bytes, count}); }).finish();
  }
}

}  // namespace cli
