#include "ocr/output/outputs.hpp"

#include <utility>

namespace gpuimg {
namespace {

constexpr int64_t kBatchPerThread = 2;
// Each may hold an open file.
constexpr int64_t kLargestBatch = 64;
// A partial batch is written after this long.
constexpr double kPatienceMs = 250;

}  // namespace

Outputs::Outputs(Reading reading, const std::vector<OutputRequest> &requests,
                 const std::vector<int64_t> &pages, bool is_sole_purpose)
    : reading_(std::move(reading)), is_sole_purpose_(is_sole_purpose), page_count_(std::ssize(pages)) {
  for (const OutputRequest &request : requests) {
    const int64_t count = std::lower_bound(pages.begin(), pages.end(), request.end_page) -
                          std::lower_bound(pages.begin(), pages.end(), request.first_page);
    if (count > 0) {
      outputs_.push_back({.request = request, .page_count = count, .pages_left = count});
    }
  }
  std::stable_sort(outputs_.begin(), outputs_.end(), [](const Output &a, const Output &b) {
    return a.request.first_page < b.request.first_page;
  });
  open_up_to(pages.front());
}

void Outputs::open_up_to(int64_t page) {
  while (opened_ < outputs_.size() && outputs_[opened_].request.first_page <= page) {
    Output &output = outputs_[opened_++];
    attempt(output, [&] {
      output.writer = make_page_writer(output.request, reading_, output.page_count, notes_);
      open_.push_back(&output);
    });
  }
}

void Outputs::attempt(Output &output, const std::function<void()> &work) {
  if (output.has_failed) {
    return;
  }
  try {
    work();
  } catch (...) {
    const Failure failure = current_failure();
    // A wrong request fails the call, before any work. A PDF that is refused for its input's sake does so
    // only if no other input is waiting.
    const bool is_one_of_many = output.request.format == GPUIMG_OUTPUT_PDF && output.page_count < page_count_;
    const bool is_misuse = failure.status == GPUIMG_ERROR_ARGUMENT ||
                           (failure.status == GPUIMG_ERROR_UNSUPPORTED && !is_one_of_many);
    if (failure.status == GPUIMG_ERROR_CANCELLED || (is_misuse && !output.writer)) {
      throw;
    }
    output.has_failed = true;
    notes_.failed_pages.push_back({output.request.first_page, failure.message});
    if (is_sole_purpose_ && notes_.failed_pages.size() == outputs_.size()) {
      throw;
    }
  }
}

void Outputs::close_if_done(Output &output) {
  if (output.writer && output.pages_left == 0 && output.any_was_read) {
    attempt(output, [&] { output.writer->finish(); });
    if (!output.has_failed) {
      finished_.push_back({&output, std::move(output.writer)});
    }
  }
  if (output.pages_left == 0 || output.has_failed) {
    output.writer.reset();
  }
}

void Outputs::add(const PageOrigin &origin, const TextElement &page, const TextElement &recognised) {
  open_up_to(origin.number);
  std::map<const TextElement *, std::shared_ptr<const std::pair<PageOrigin, TextElement>>> copies;
  for (Output *output : open_) {
    const TextElement &text = output->writer->takes_only_recognised() ? recognised : page;
    --output->pages_left;
    output->any_was_read = output->any_was_read || origin.error.empty();
    if (output->writer->is_slow()) {
      auto &copy = copies[&text];
      copy = copy ? copy : std::make_shared<const std::pair<PageOrigin, TextElement>>(origin, text);
      waiting_.push_back({output, copy});
    } else {
      attempt(*output, output->writer->prepare(origin, text));
      close_if_done(*output);
    }
  }
  const int64_t batch = std::min(kBatchPerThread * reading_.workers.count(), kLargestBatch);
  if (std::ssize(waiting_) + std::ssize(finished_) >= batch || since_flush_.ms() >= kPatienceMs) {
    flush();
  }
  std::erase_if(open_, [](const Output *output) { return output->pages_left == 0 || output->has_failed; });
}

// Files appear only after the whole batch, since one may replace an input that another output still reads.
void Outputs::flush() {
  const std::vector<Waiting> batch = std::exchange(waiting_, {});
  reading_.workers.in_order(std::ssize(batch), reading_.workers.count(), [&](int64_t index) {
    const Waiting &waiting = batch[index];
    Workers::Delivery write;
    try {
      write = waiting.output->writer->prepare(waiting.page->first, waiting.page->second);
    } catch (...) {
      write = [cause = std::current_exception()] { std::rethrow_exception(cause); };
    }
    return Workers::Delivery([this, &waiting, write = std::move(write)] { attempt(*waiting.output, write); });
  });
  for (const Waiting &waiting : batch) {
    close_if_done(*waiting.output);
  }
  commit();
  since_flush_ = {};
}

void Outputs::commit() {
  std::vector<Finished> batch = std::exchange(finished_, {});
  reading_.workers.for_each(std::ssize(batch), [&](int64_t index) {
    try {
      batch[index].writer->commit();
    } catch (...) {
      batch[index].failure = std::current_exception();
    }
  });
  for (const Finished &finished : batch) {
    if (finished.failure) {
      attempt(*finished.output, [&] { std::rethrow_exception(finished.failure); });
    }
  }
}

void Outputs::tell(Report &report) const {
  const std::vector<FailedPage> &failed = notes_.failed_pages;
  report.warnings.insert(report.warnings.end(), notes_.warnings.begin(), notes_.warnings.end());
  report.failed_pages.insert(report.failed_pages.end(), failed.begin(), failed.end());
  if (!failed.empty() && report.outcome.status == GPUIMG_OK) {
    report.outcome = {GPUIMG_ERROR_PARTIAL, join(failed.size(), " of ", outputs_.size(),
                                                 " outputs failed; the first: ", failed.front().message)};
  }
}

}  // namespace gpuimg
