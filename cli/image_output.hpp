#pragma once

#include <optional>

#include "library.hpp"
#include "output.hpp"

namespace cli {

// A writer for a file or a folder, or for "-" one that gathers a file in memory and prints it at finish().
class ImageOutput {
 public:
  // `printed_format` is the extension, without its dot, for "-". An empty `path` gives no writer.
  ImageOutput(gpuimg_context *context, const std::string &path, const std::string &printed_format,
              const gpuimg_writer_options *options = nullptr);

  [[nodiscard]] gpuimg_writer *get() const { return writer_.get(); }
  void finish();

 private:
  Writer writer_;
  std::optional<Output> printed_;
};

}  // namespace cli
