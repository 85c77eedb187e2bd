#pragma once

#include <optional>

#include "file_plan.hpp"
#include "library.hpp"
#include "text_output.hpp"

namespace cli {

// The file of --report: the library's reports of a run's calls, as one JSON object.
class RunReport {
 public:
  // Refuses to replace anything but an earlier report: a forgotten value makes an input's name this path.
  RunReport(const std::string &path, bool is_batch);

  // `task` is empty for a call over many files. `failure` overrides the report's own outcome.
  void add(const Report &report, const Task &task, const Failure *failure);
  void write(const std::optional<Failure> &outcome, double total_ms);

 private:
  bool lists_files_;
  std::optional<TextOutput> output_;
  std::vector<std::string> calls_;  // JSON
};

}  // namespace cli
