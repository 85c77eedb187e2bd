#pragma once

#include <map>
#include <optional>
#include <set>

#include "file_plan.hpp"
#include "library.hpp"
#include "output.hpp"

namespace cli {

// The file of --report: the library's reports of a run's calls, as one JSON object.
class RunReport {
 public:
  // Replaces only an earlier report: if the user forgets the flag's value, `path` is an input's name.
  RunReport(const std::string &path, bool is_batch);

  // `task` is empty for a call over many files. `failure` overrides the report's own outcome.
  void add(const Report &report, const Task &task, const Failure *failure);
  // Before add(), for each call on the frames of a video.
  void add_frames(const Report &report, int64_t count);
  void write(const std::optional<Failure> &outcome, double total_ms);

 private:
  struct Video {
    int64_t frames = 0;
    double compute_ms = 0;
    std::map<std::string, std::string> placement;  // of the latest call
    std::set<std::string> warnings;
  };

  Video video_;
  bool lists_files_;
  std::optional<Output> output_;
  std::vector<std::string> calls_;  // JSON
};

}  // namespace cli
