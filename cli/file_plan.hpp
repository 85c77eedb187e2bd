// Which inputs a run works on, and where each result goes.
#pragma once

#include <filesystem>
#include <functional>

#include "flags.hpp"
#include "library.hpp"

namespace cli {

struct Task {
  std::string input;
  std::string output;
};

struct FilePlan {
  std::vector<Task> tasks;
  size_t skipped = 0;  // because their output exists
};

// Changes an input's file name to its output's.
using Renaming = std::function<std::filesystem::path(std::filesystem::path)>;

// For --out-dir, which it creates: a plan for each kind of output. Refuses outputs that would replace each
// other or an input.
std::vector<FilePlan> plan_folder(const Flags &flags, const std::vector<Renaming> &renamings);

// The one failure that must not be written to --report.
struct ReportClash : Failure {
  using Failure::Failure;
};

// Refuses an output that --report would replace.
void check_apart_from_report(const Flags &flags, const std::string &output);

// Refuses the file of `flag` beside IN OUT if it would replace either, the report, or `other_input`.
void check_second_output(const Flags &flags, const std::string &flag, const std::string &name,
                         const std::string &other_input);

// "-" is standard output.
std::string output_path(const std::string &name);

// Such as ".tif".
std::string lower_extension(const std::filesystem::path &path);

}  // namespace cli
