#pragma once

#include "ocr/output/page_writer.hpp"

namespace gpuimg {

// Hands the pages of one call to its outputs. An output is open only from its first page to its last, so that
// a call can have one for each of any number of files.
class Outputs {
 public:
  // `pages` are those that will come. With `is_sole_purpose`, the call stops once every output has failed.
  Outputs(Reading reading, const std::vector<OutputRequest> &requests, const std::vector<int64_t> &pages,
          bool is_sole_purpose);

  // `recognised` is the part of `page` that was read from pixels.
  void add(const PageOrigin &origin, const TextElement &page, const TextElement &recognised);
  // Writes the pages that wait for a batch to fill.
  void flush();
  // Makes the files appear that have all their pages.
  void commit();
  // Adds the warnings, and the outputs that failed.
  void tell(Report &report) const;

 private:
  struct Output {
    OutputRequest request;
    int64_t page_count = 0;  // of the pages that will come
    int64_t pages_left = 0;
    bool any_was_read = false;
    bool has_failed = false;
    std::unique_ptr<PageWriter> writer;
  };

  struct Waiting {
    Output *output;
    std::shared_ptr<const std::pair<PageOrigin, TextElement>> page;
  };

  struct Finished {
    Output *output;
    std::unique_ptr<PageWriter> writer;
    std::exception_ptr failure;
  };

  void open_up_to(int64_t page);
  void attempt(Output &output, const std::function<void()> &work);
  void close_if_done(Output &output);

  Reading reading_;
  bool is_sole_purpose_;
  int64_t page_count_;  // that will come
  Report notes_;
  std::vector<Output> outputs_;  // by their first pages
  size_t opened_ = 0;
  std::vector<Output *> open_;
  std::vector<Waiting> waiting_;
  std::vector<Finished> finished_;
  Stopwatch since_flush_;
};

}  // namespace gpuimg
