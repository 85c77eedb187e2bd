// From the names on the command line to readers and files. Folders and lists stand for what they hold.
#pragma once

#include <cstddef>

#include "library.hpp"

namespace cli {

// Standard input or a named pipe, which can be read only once and may block.
bool is_pipe(const std::string &path);

Reader open_reader(gpuimg_context *context, const std::vector<std::string> &paths, bool grey);
// `content` is that of one file, and `name` stands for it in messages.
Reader open_reader_on(gpuimg_context *context, std::string_view content, const std::string &name, bool grey);

// Every file that a run reads.
struct Inputs {
  std::vector<std::string> files;   // those to work on
  std::vector<std::string> others;  // the lists that named them, and the files that flags name
};

// `extras` are the values of flags such as --mask. Empty ones are ignored.
Inputs list_inputs(gpuimg_context *context, const std::vector<std::string> &names,
                   const std::vector<std::string> &extras);

// The word lists among Tesseract's variables, each of which is NAME=VALUE.
std::vector<std::string> files_named_in(const std::vector<std::string> &variables);

// The kernel, noise sample or mask that a flag names, with its pages as slices.
class FlagImage {
 public:
  FlagImage(gpuimg_context *context, const std::string &flag, const std::string &path, bool grey);

  // Null if the path was empty.
  [[nodiscard]] const gpuimg_image *image() const { return samples_.empty() ? nullptr : &image_; }

 private:
  gpuimg_image image_{};
  std::vector<std::byte> samples_;
};

}  // namespace cli
