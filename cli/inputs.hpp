// From the names on the command line to readers and files. Folders and lists stand for what they hold.
#pragma once

#include <algorithm>
#include <filesystem>

#include "interrupt.hpp"
#include "library.hpp"

namespace cli {

inline gpuimg_reader_options reader_options(bool grey) {
  gpuimg_reader_options options;
  gpuimg_reader_options_init(&options, sizeof options);
  options.grey = grey ? 1 : 0;
  options.follow_lists = 1;
  return options;
}

inline Reader open_reader(gpuimg_context *context, const std::vector<std::string> &paths, bool grey) {
  const gpuimg_reader_options options = reader_options(grey);
  Reader reader;
  const auto open = [&] {
    const Report report;
    gpuimg_reader *opened = nullptr;
    report.check(
        gpuimg_reader_open(context, c_strings(paths).data(), paths.size(), &options, &opened, report));
    reader.reset(opened);
  };
  const bool may_block = std::any_of(paths.begin(), paths.end(), [](const std::string &path) {
    std::error_code ignored;
    return path == "-" || std::filesystem::is_fifo(path, ignored);
  });
  may_block ? IoThread(open).finish() : open();
  return reader;
}

inline std::vector<std::string> list_files(gpuimg_context *context, const std::vector<std::string> &paths) {
  const gpuimg_reader_options options = reader_options(false);
  const Report report;
  gpuimg_file_list *made = nullptr;
  report.check(
      gpuimg_file_list_create(context, c_strings(paths).data(), paths.size(), &options, &made, report));
  const Owned<gpuimg_file_list, gpuimg_file_list_destroy> list(made);
  std::vector<std::string> files(gpuimg_file_list_count(made));
  for (int64_t i = 0; i < std::ssize(files); ++i) {
    files[i] = gpuimg_file_list_path(made, i);
  }
  return files;
}

// For an output of OCR. Only a PDF keeps what its input held, and only of a sole input: of several, one may
// fail to open.
inline void check_spares_inputs(gpuimg_context *context, const std::vector<std::string> &names,
                                int32_t format, const std::string &output) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(output, ignored)) {
    return;
  }
  const std::vector<std::string> files = list_files(context, names);
  const bool keeps_input = format == GPUIMG_OUTPUT_PDF && files.size() == 1;
  for (const std::vector<std::string> *inputs : {&names, &files}) {
    for (const std::string &input : *inputs) {
      if (!keeps_input && std::filesystem::equivalent(input, output, ignored)) {
        wrong_usage("an output would replace the input " + input + "; give it a name of its own");
      }
    }
  }
}

// The image that a flag names. Its samples belong to the reader that is returned.
inline Reader read_single_image(gpuimg_context *context, const std::string &flag, const std::string &path,
                                bool grey, gpuimg_image &image) {
  Reader reader = open_reader(context, {path}, grey);
  if (gpuimg_reader_page_count(reader.get()) != 1) {
    wrong_usage(path + " has several pages; " + flag + " takes a single image");
  }
  const Report report;
  report.check(gpuimg_reader_read(reader.get(), 0, &image, sizeof image, report));
  return reader;
}

}  // namespace cli
