#pragma once

#include "run.hpp"

namespace cli {

// One output of `gpuimg ocr`.
struct Destination {
  static constexpr int64_t kAllInputs = -1;

  int32_t format = GPUIMG_OUTPUT_TEXT;
  std::string path;  // "-" for standard output
  int64_t input = kAllInputs;
};

// The outputs and callbacks of one OCR call: it prints to standard output, and reports failed pages.
class Transcript {
 public:
  Transcript(Run &run, const gpuimg_reader *reader, std::vector<Destination> destinations);

  void attach(gpuimg_ocr_options &options);
  // Takes the call's status.
  void finish(gpuimg_status status, const Report &report);

 private:
  // Runs a callback's work, and gives what the callback returns.
  int32_t attempt(const std::function<void()> &work);
  void note_failure(int64_t page, const std::string &cause);
  // In --out-dir, marks the outputs that a failed page belongs to.
  void mark_outputs_of(int64_t page, const std::string &cause);
  void remove_outdated_marks(bool ran_to_end) const;
  void print(std::string_view bytes);

  Run &run_;
  std::vector<Destination> destinations_;
  std::vector<gpuimg_ocr_output> outputs_;  // one for each destination
  std::set<std::string> marked_;
  Output standard_output_;
  int64_t failures_told_ = 0;
  std::exception_ptr stop_cause_;
};

}  // namespace cli
