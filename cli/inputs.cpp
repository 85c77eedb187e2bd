#include "inputs.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "interrupt.hpp"

namespace cli {
namespace {

gpuimg_reader_options reader_options(bool grey) {
  gpuimg_reader_options options;
  gpuimg_reader_options_init(&options, sizeof options);
  options.grey = grey ? 1 : 0;
  options.follow_lists = 1;
  return options;
}

std::vector<std::string> list_files(gpuimg_context *context, const std::vector<std::string> &paths) {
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

}  // namespace

bool is_pipe(const std::string &path) {
  std::error_code ignored;
  return path == "-" || std::filesystem::is_fifo(path, ignored);
}

Reader open_reader(gpuimg_context *context, const std::vector<std::string> &paths, bool grey) {
  const gpuimg_reader_options options = reader_options(grey);
  Reader reader;
  const auto open = [&] {
    const Report report;
    gpuimg_reader *opened = nullptr;
    report.check(
        gpuimg_reader_open(context, c_strings(paths).data(), paths.size(), &options, &opened, report));
    reader.reset(opened);
  };
  std::any_of(paths.begin(), paths.end(), is_pipe) ? IoThread(open).finish() : open();
  return reader;
}

Reader open_reader_on(gpuimg_context *context, std::string_view content, const std::string &name, bool grey) {
  const gpuimg_reader_options options = reader_options(grey);
  const Report report;
  gpuimg_reader *opened = nullptr;
  report.check(gpuimg_reader_open_memory(context, content.data(), content.size(), name.c_str(), &options,
                                         &opened, report));
  return Reader(opened);
}

Inputs list_inputs(gpuimg_context *context, const std::vector<std::string> &names,
                   const std::vector<std::string> &extras) {
  Inputs inputs{list_files(context, names), extras};
  std::erase(inputs.others, "");
  if (!inputs.others.empty()) {
    const std::vector<std::string> listed = list_files(context, inputs.others);
    inputs.others.insert(inputs.others.end(), listed.begin(), listed.end());
  }
  const std::set<std::string_view> files(inputs.files.begin(), inputs.files.end());
  std::copy_if(names.begin(), names.end(), std::back_inserter(inputs.others),
               [&](const std::string &name) { return !files.contains(name); });
  return inputs;
}

std::vector<std::string> files_named_in(const std::vector<std::string> &variables) {
  std::vector<std::string> files;
  for (const std::string &variable : variables) {
    if (variable.starts_with("user_words_file=") || variable.starts_with("user_patterns_file=")) {
      files.push_back(variable.substr(variable.find('=') + 1));
    }
  }
  return files;
}

FlagImage::FlagImage(gpuimg_context *context, const std::string &flag, const std::string &path, bool grey) {
  if (path.empty()) {
    return;
  }
  const Reader reader = open_reader(context, {path}, grey);
  const int64_t pages = gpuimg_reader_page_count(reader.get());
  const Report report;
  for (int64_t z = 0; z < pages; ++z) {
    gpuimg_image page;
    report.check(gpuimg_reader_read(reader.get(), z, &page, sizeof page, report));
    if (z == 0) {
      image_ = page;
    } else if (page.width != image_.width || page.height != image_.height || page.type != image_.type ||
               page.channels != image_.channels) {
      wrong_usage(std::string(path).append(" has pages of different sizes or types; ").append(flag) +
                  " needs them all alike");
    }
    const std::byte *samples = static_cast<const std::byte *>(page.data) + page.offset;
    samples_.insert(samples_.end(), samples, samples + page.z_stride);
  }
  image_.data = samples_.data();
  image_.offset = 0;
  image_.depth = pages;
}

}  // namespace cli
