#pragma once

#include <optional>
#include <set>

#include "console.hpp"
#include "inputs.hpp"
#include "interrupt.hpp"
#include "run_report.hpp"
#include "shared_flags.hpp"

namespace cli {

// What the library found in one input, and the settings that it chose. Either may be empty.
struct Choice {
  std::string summary;
  std::string flags;
  bool operator==(const Choice &) const = default;
};

// One run of the command: its context, and all that it tells the user of its progress and outcome.
class Run {
 public:
  explicit Run(Flags flags) : flags_(std::move(flags)), console_(flags_.quiet) {}

  // Runs `work`, reports on it whatever happens, and returns the exit status.
  int perform(const std::function<void()> &work);

  [[nodiscard]] const Flags &flags() const { return flags_; }
  Console &console() { return console_; }
  gpuimg_context *context();

  // Announces the tasks, so that progress and the closing line can count them.
  void plan(const FilePlan &plan);
  // Runs the call for one task, or for all if `task` is empty. After a failure the run goes on,
  // unless no other call could succeed either.
  void attempt(const Task &task, const std::function<void(const Report &)> &call);
  // A video takes many calls of the library in one attempt. This records one, which did `count` frames.
  void note_frames(const Report &report, int64_t count);
  // Reports a failure after which the run goes on.
  void complain(const Failure &failure);
  // Runs `work`, and complains if it fails.
  void survive(const std::function<void()> &work);
  // For the closing line.
  void note_choice(Choice choice) { choices_.push_back(std::move(choice)); }

  // A gpuimg_progress_callback whose user_data is the Run.
  static int32_t on_progress(void *run, int64_t done, int64_t total);

 private:
  void take_note(const Report &report, bool succeeded);
  [[nodiscard]] std::optional<Failure> outcome() const;
  [[nodiscard]] std::string closing_line() const;

  Flags flags_;
  Console console_;
  Context context_;
  std::optional<RunReport> report_;
  size_t task_count_ = 1;
  size_t skipped_ = 0;
  size_t attempted_ = 0;
  double call_share_ = 1;  // of the whole run, for the call under way
  size_t frames_ = 0;
  size_t successes_ = 0;
  std::vector<Failure> failures_;
  std::set<std::string> complaints_;
  std::set<std::string> devices_;
  std::string why_slow_;  // the reason for OCR's tesseract engine, if it ran
  std::vector<Choice> choices_;
};

}  // namespace cli
