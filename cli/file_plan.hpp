// Which inputs a run works on, and where each result goes.
#pragma once

#include <filesystem>
#include <functional>

#include "library.hpp"
#include "shared_flags.hpp"

namespace cli {

struct Task {
  std::string input;
  std::string output;
};

struct FilePlan {
  std::vector<Task> tasks;
  size_t skipped = 0;  // because their output is complete
};

// Changes an input's file name to its output's.
using Renaming = std::function<std::filesystem::path(std::filesystem::path)>;

// For --out-dir, which it creates: a plan for each kind of output. Refuses outputs that would replace each
// other, an input, or one of the `extras` that flags name.
std::vector<FilePlan> plan_folder(gpuimg_context *context, const Flags &flags,
                                  const std::vector<std::string> &extras,
                                  const std::vector<Renaming> &renamings);

// A hidden file beside an output in --out-dir, such as ".scan.txt.incomplete", says that some of its pages
// failed. --skip-existing does not skip such an output.
void mark_incomplete(const std::string &output, const std::string &cause);
void remove_incomplete_mark(const std::string &output);

// Such as ".tif".
std::string lower_extension(const std::filesystem::path &path);

}  // namespace cli
