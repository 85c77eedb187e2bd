#pragma once

#include "ocr/callbacks.hpp"
#include "ocr/page_work.hpp"

namespace gpuimg {

// One call's pages, and how they are to be read.
struct PipelineJob {
  const PageSource &source;
  const std::vector<int64_t> &pages;
  std::function<std::unique_ptr<PageWork>()> make_work;
  // The rest is for an engine that wants lines read.
  std::shared_ptr<const Network> network;  // the one that reads most of them
  std::string device;
  int64_t steps_a_page = 0;  // a guess, for choosing the device
};

// Decodes, analyses, reads and delivers pages all at once, in bounded memory. The report gets the pages that
// failed, the counts and the devices. Returns the status of the first page that failed.
gpuimg_status run_pipeline(Context &context, const PipelineJob &job, Callbacks &callbacks, Report &report);

}  // namespace gpuimg
