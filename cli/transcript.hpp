#pragma once

#include "run.hpp"

namespace cli {

// Sends the pages of one OCR call to their outputs as they arrive, with a form feed between pages.
// An output of which no page could be read is not written.
class Transcript {
 public:
  // `outputs` has a path for each of the reader's files, or one for them all, or none for standard output.
  Transcript(Run &run, const gpuimg_reader *reader, std::vector<std::string> outputs);

  // Sets the options' callbacks.
  void attach(gpuimg_ocr_options &options);
  // Takes the call's status, and completes the last output unless the call was cut short.
  void finish(gpuimg_status status, const Report &report);

 private:
  [[nodiscard]] bool is_shared() const { return outputs_.size() <= 1; }
  void open(int64_t index);
  void receive(int64_t page, const gpuimg_document *document);
  void append(const gpuimg_document *document, bool is_last);

  Run &run_;
  const gpuimg_reader *reader_;
  std::vector<std::string> outputs_;
  int64_t index_ = -1;            // of the output that pages go to
  std::optional<Output> output_;  // none after a failure to write
  int64_t pages_ = 0;
  bool any_was_read_ = false;
  std::exception_ptr stop_cause_;
};

}  // namespace cli
