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

// The output's file name for an input's.
using Renaming = std::function<std::filesystem::path(std::filesystem::path)>;

// For --out-dir, which it creates. Refuses outputs that would replace each other or an input.
FilePlan plan_folder(const Flags &flags, const Renaming &rename);

// The one failure that must not be written to --report.
struct ReportClash : Failure {
  using Failure::Failure;
};

// Refuses an output that --report would replace.
void check_apart_from_report(const Flags &flags, const std::string &output);

}  // namespace cli
