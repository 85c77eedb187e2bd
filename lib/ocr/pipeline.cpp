#include "ocr/pipeline.hpp"

#include "ocr/line_batches.hpp"
#include "runtime/choice/trial_lines.hpp"

namespace gpuimg {
namespace {

using Job = Workers::Job;
using Delivery = Workers::Delivery;

// What pages may hold while they wait: enough for analysis to go on while a GPU wakes.
constexpr int64_t kWindowBytes = int64_t{192} << 20;
// What a page that has its text is taken to hold. One slow page thus need not idle the other threads.
constexpr int64_t kTextBytes = int64_t{64} << 10;
// Unread ink is warned of from this many marks, if they are a fifth of the page's.
constexpr int64_t kMuchUnread = 30;
constexpr int64_t kMuchOfAPage = 5;
constexpr int64_t kMostWarnings = 100;

struct Page {
  PageOrigin origin;
  TextElement text;
  gpuimg_status status = GPUIMG_OK;
  std::unique_ptr<PageWork> work;
  int64_t held_bytes = 0;
  int64_t unread_lines = 0;
  double sureness = 0;
  bool is_finished = false;
  bool is_alone = false;  // on its second try, after memory ran out
};

// The methods that give jobs, and what those return, run one at a time. A job touches only its own pages or
// lines.
class Pipeline {
 public:
  Pipeline(Context &context, const PipelineJob &job, Callbacks &callbacks, Report &report)
      : context_(context),
        job_(job),
        callbacks_(callbacks),
        report_(report),
        threads_(context.workers().count()),
        memory_limit_(context.host().memory_limit),
        window_(memory_limit_ == 0 ? kWindowBytes : std::min(kWindowBytes, memory_limit_ / 2)),
        is_placed_(job.network == nullptr),
        batches_(
            context, window_,
            [this](const auto &lines, const auto &failures) { take_lines(lines, failures); }, report) {}

  gpuimg_status run() {
    const Stopwatch stopwatch;
    context_.workers().schedule([&]() -> Job {
      // Later stages come first, since they free memory.
      for (const auto stage : {&Pipeline::place, &Pipeline::deliver, &Pipeline::feed_gpu, &Pipeline::resume,
                               &Pipeline::feed_cpu, &Pipeline::retry, &Pipeline::start}) {
        if (Job job = (this->*stage)()) {
          return stopping_on_failure(std::move(job));
        }
      }
      return {};
    });
    if (job_.network != nullptr) {
      batches_.finish_report(stopwatch.ms());
      report_.numbers["sureness"] = total_sureness_ / std::max(pages_with_text_, 1.0);
      report_.numbers["unread_lines"] = static_cast<double>(unread_lines_);
      report_.numbers["unread_pages"] = static_cast<double>(unread_pages_);
    }
    report_.numbers["compute_ms"] = stopwatch.ms();
    return first_status_;
  }

 private:
  Job stopping_on_failure(Job job) {
    return [this, job = std::move(job)] {
      try {
        callbacks_.poll();
        return job();
      } catch (...) {
        callbacks_.stop();
      }
    };
  }

  Page &page_at(int64_t index) { return pages_[index - first_]; }

  Job place() {
    if (is_placed_ || std::exchange(is_placing_, true)) {
      return {};
    }
    return batches_.open(line_workload(*job_.network, std::ssize(job_.pages), job_.steps_a_page), job_.device,
                         [this] { is_placed_ = true; });
  }

  Job deliver() {
    if (!is_placed_ || is_delivering_ || pages_.empty() || !pages_.front().is_finished) {
      return {};
    }
    is_delivering_ = true;
    return [this, &page = pages_.front()]() -> Delivery {
      callbacks_.deliver(page.origin, std::exchange(page.text, {}));
      return [this, &page] {
        if (page.status != GPUIMG_OK) {
          first_status_ = report_.failed_pages.empty() ? page.status : first_status_;
          report_.failed_pages.push_back({page.origin.number, page.origin.error});
        }
        count_unread(page.origin);
        total_sureness_ += page.sureness;
        pages_with_text_ += page.sureness > 0 ? 1 : 0;
        held_bytes_ -= page.held_bytes;
        pages_.pop_front();
        ++first_;
        is_delivering_ = false;
      };
    };
  }

  void count_unread(const PageOrigin &page) {
    const Unread &unread = page.unread;
    unread_lines_ += std::ssize(unread.boxes);
    if (unread.marks >= kMuchUnread && kMuchOfAPage * unread.marks >= unread.all_marks &&
        ++unread_pages_ <= kMostWarnings) {
      report_.warnings.push_back(
          join(job_.source.describe(page.number), ": ", 100 * unread.marks / unread.all_marks,
               "% of what looks like text could not be read; check the language, or see the preview"));
    }
  }

  // Pages of any size may keep every thread busy, unless the caller has set a limit.
  [[nodiscard]] bool can_start() const {
    const int64_t under_way = std::ssize(pages_);
    const int64_t always = memory_limit_ == 0 ? 2 * threads_ : 1;
    return starved_.empty() && first_ + under_way < std::ssize(job_.pages) &&
           (under_way < always || held_bytes_ < window_);
  }

  Job start() {
    if (!can_start()) {
      return {};
    }
    const int64_t index = first_ + std::ssize(pages_);
    // Until its size is known, it counts as the last one.
    hold(pages_.emplace_back(), last_held_bytes_);
    ++pages_at_work_;
    return advance(index);
  }

  // A page for which memory ran out is read again when no other holds any.
  Job retry() {
    if (starved_.empty() || pages_at_work_ > 0) {
      return {};
    }
    const int64_t index = starved_.front();
    page_at(index) = {.held_bytes = page_at(index).held_bytes, .is_alone = true};
    ++pages_at_work_;
    return advance(index);
  }

  void leave(Page &page, int64_t index) {
    --pages_at_work_;
    page.is_finished = page.status != GPUIMG_ERROR_MEMORY || page.is_alone || job_.pages.size() == 1;
    if (page.is_alone) {
      starved_.pop_front();
    } else if (!page.is_finished) {
      starved_.push_back(index);
    }
  }

  Job resume() {
    if (resumable_.empty()) {
      return {};
    }
    const int64_t index = resumable_.front();
    resumable_.pop_front();
    return advance(index);
  }

  Job advance(int64_t index) {
    ++pages_advancing_;
    return [this, index, &page = page_at(index)]() -> Delivery {
      work_on(page, job_.pages[index]);
      if (page.status != GPUIMG_OK || page.work->wanted.empty()) {
        const std::unique_ptr<PageWork> work = std::move(page.work);
        page.text = std::move(work->text);
        page.text.box = {0, 0, work->shape.width, work->shape.height};
        page.origin.x_dpi = work->shape.x_dpi;
        page.origin.y_dpi = work->shape.y_dpi;
        page.sureness = work->sureness;
        page.origin.unread = std::move(work->unread);
        page.origin.artwork = std::move(work->artwork);
      }
      return [this, index, &page] {
        --pages_advancing_;
        hold(page, std::max(kTextBytes, page.work == nullptr ? 0 : page.work->held_bytes));
        if (page.work == nullptr) {
          leave(page, index);
        } else {
          last_held_bytes_ = page.held_bytes;
          page.unread_lines = std::ssize(page.work->wanted);
          batches_.add(index, *page.work);
        }
      };
    };
  }

  void work_on(Page &page, int64_t number) const {
    bool is_loaded = page.work != nullptr;
    if (!is_loaded) {
      page.work = job_.make_work();
      page.origin = {number, job_.source.path(number)};
    }
    try {
      if (!is_loaded) {
        page.work->load(number);
        is_loaded = true;
      }
      if (page.status == GPUIMG_OK) {
        page.work->advance();
      }
    } catch (...) {
      const Failure failure = current_failure();
      callbacks_.poll();
      if (failure.status == GPUIMG_ERROR_CANCELLED || failure.status == GPUIMG_ERROR_MODEL) {
        throw;
      }
      page.status = failure.status;
      page.origin.error = (is_loaded ? job_.source.describe(number) + ": " : "") + failure.message;
    }
  }

  void hold(Page &page, int64_t bytes) { held_bytes_ += bytes - std::exchange(page.held_bytes, bytes); }

  [[nodiscard]] LineBatches::Outlook outlook() const {
    return {can_start(), pages_advancing_ + std::ssize(resumable_) > 0};
  }

  Job feed_gpu() { return batches_.feed_gpu(outlook()); }
  Job feed_cpu() { return batches_.feed_cpu(outlook()); }

  void take_lines(const LineQueue::Lines &lines, const LineBatches::Failures &failures) {
    for (const auto &[index, failure] : failures) {
      Page &page = page_at(index);
      page.status = failure.status;
      page.origin.error = join(job_.source.describe(page.origin.number), ": ", failure.message);
    }
    for (const LineQueue::Entry &entry : lines) {
      if (--page_at(entry.page).unread_lines == 0) {
        resumable_.push_back(entry.page);
      }
    }
  }

  Context &context_;
  const PipelineJob &job_;
  Callbacks &callbacks_;
  Report &report_;
  int64_t threads_;
  int64_t memory_limit_;
  int64_t window_;

  std::deque<Page> pages_;  // started, and not yet delivered
  int64_t first_ = 0;       // the place of the first of them in the call
  int64_t held_bytes_ = 0;
  int64_t last_held_bytes_ = kTextBytes;
  int64_t pages_advancing_ = 0;
  int64_t pages_at_work_ = 0;  // advancing, or waiting for their lines
  std::deque<int64_t> resumable_;
  std::deque<int64_t> starved_;
  bool is_delivering_ = false;

  bool is_placed_;
  bool is_placing_ = false;
  LineBatches batches_;

  gpuimg_status first_status_ = GPUIMG_OK;
  int64_t unread_lines_ = 0;
  int64_t unread_pages_ = 0;
  double total_sureness_ = 0;
  double pages_with_text_ = 0;
};

}  // namespace

gpuimg_status run_pipeline(Context &context, const PipelineJob &job, Callbacks &callbacks, Report &report) {
  return Pipeline(context, job, callbacks, report).run();
}

}  // namespace gpuimg
