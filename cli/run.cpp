#include "run.hpp"

#include <algorithm>

#include "core/printable.hpp"
#include "flag_values.hpp"
#include "overwrite_guard.hpp"
#include "probe.hpp"

namespace cli {
namespace {

constexpr int kExitFailed = 1;
constexpr int kExitWrongUsage = 2;

std::optional<Failure> failure_of(const std::function<void()> &work) {
  try {
    work();
    return std::nullopt;
  } catch (const Failure &failure) {
    return failure;
  } catch (const std::bad_alloc &) {
    return Failure(GPUIMG_ERROR_MEMORY, "out of memory");
  } catch (const std::exception &error) {
    return Failure(GPUIMG_ERROR_INTERNAL, error.what());
  }
}

std::string count_of(size_t count, const std::string &noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string choices_text(const std::vector<Choice> &choices) {
  const Choice &first = choices.front();
  if (std::count(choices.begin(), choices.end(), first) == std::ssize(choices)) {
    return (first.summary.empty() ? "" : "; " + first.summary) +
           (first.flags.empty() ? "" : "; chose " + first.flags);
  }
  const size_t unchanged =
      std::count_if(choices.begin(), choices.end(), [](const Choice &each) { return each.flags.empty(); });
  return std::string(unchanged < choices.size() ? "; chose settings for each file" : "") +
         (unchanged > 0 ? "; left " + count_of(unchanged, "file") + " unchanged" : "") + " (see --report)";
}

}  // namespace

gpuimg_context *Run::context() {
  if (!context_) {
    gpuimg_context_options options;
    gpuimg_context_options_init(&options, sizeof options);
    options.device = flags_.device.empty() ? nullptr : flags_.device.c_str();
    options.threads = flags_.threads;
    options.memory_limit =
        flags_.memory_limit.empty() ? 0 : parse_size("--memory-limit", flags_.memory_limit);
    options.pixel_limit = flags_.pixel_limit;
    options.page_limit = flags_.page_limit;
    options.nesting_limit = flags_.nesting_limit;
    options.child_time_limit = flags_.child_time_limit;
    options.probe = probe_driver;
    options.user_data = &console_;
    options.log = [](void *console, int32_t level, const char *message) {
      if (level == GPUIMG_LOG_WARNING) {
        static_cast<Console *>(console)->warn(message);
      }
    };
    const Report report;
    gpuimg_context *context = nullptr;
    report.check(gpuimg_context_create(&options, &context, report));
    context_.reset(context);
  }
  return context_.get();
}

void Run::plan(const FilePlan &plan) {
  task_count_ = plan.tasks.size();
  skipped_ = plan.skipped;
}

int32_t Run::on_progress(void *run, int64_t done, int64_t total) {
  Run &self = *static_cast<Run *>(run);
  const double of_call = total > 0 ? static_cast<double>(done) / static_cast<double>(total) : 0;
  self.console_.show_progress((static_cast<double>(self.attempted_) + of_call) * self.call_share_);
  return interrupted() ? 1 : 0;
}

void Run::attempt(const Task &task, const std::function<void(const Report &)> &call) {
  stop_if_interrupted();
  call_share_ = task.input.empty() ? 1 : 1 / static_cast<double>(task_count_);
  const Report report;
  std::optional<Failure> failure = failure_of([&] { call(report); });
  ++attempted_;
  take_note(report, !failure);
  if (report_) {
    report_->add(report, task, failure ? &*failure : nullptr);
  }
  if (!failure) {
    ++successes_;
    return;
  }
  stop_if_interrupted();
  const std::string message = failure->what();
  if (failure->status() == GPUIMG_ERROR_NO_DEVICE || failure->status() == GPUIMG_ERROR_MODEL) {
    throw Failure(*failure);
  }
  const bool lacks_name = task_count_ > 1 && !task.input.empty() &&
                          !gpuimg::printable(message).starts_with(gpuimg::printable(task.input));
  complain({failure->status(), lacks_name ? task.input + ": " + message : message});
}

void Run::take_note(const Report &report, bool succeeded) {
  for (int64_t i = 0; i < gpuimg_report_warning_count(report); ++i) {
    console_.warn(gpuimg_report_warning(report, i));
  }
  if (const std::string device = gpuimg_report_device(report); succeeded && !device.empty()) {
    const std::string name = gpuimg_report_text(report, "device_name");
    devices_.insert(name.empty() ? device : device + " (" + name + ")");
  }
  if (succeeded && std::string_view(gpuimg_report_text(report, "engine")) == "tesseract") {
    why_slow_ = gpuimg_report_text(report, "engine_reason");
  }
}

void Run::note_frames(const Report &report, int64_t count) {
  take_note(report, true);
  frames_ += static_cast<size_t>(count);
  if (report_) {
    report_->add_frames(report, count);
  }
}

void Run::complain(const Failure &failure) {
  // When all pages fail, the call's error repeats the first page's.
  if (complaints_.insert(failure.what()).second) {
    console_.error(failure.what());
  }
  failures_.push_back(failure);
}

void Run::survive(const std::function<void()> &work) {
  if (const std::optional<Failure> failure = failure_of(work)) {
    complain(*failure);
  }
}

std::optional<Failure> Run::outcome() const {
  if (failures_.empty()) {
    return std::nullopt;
  }
  if (successes_ == 0 || failures_.back().status() == GPUIMG_ERROR_CANCELLED) {
    return failures_.back();
  }
  return Failure(GPUIMG_ERROR_PARTIAL,
                 count_of(failures_.size(), "error") + "; the first: " + failures_.front().what());
}

// "12 files (3 more skipped) on cpu (Apple M2) in 1.2 s, with 1 error; chose --low 20 --high 60"
std::string Run::closing_line() const {
  std::string line = !flags_.out_dir.empty() ? count_of(task_count_, "file")
                     : frames_ > 0           ? count_of(frames_, "frame")
                                             : "done";
  if (skipped_ > 0) {
    line += " (" + std::to_string(skipped_) + " more skipped)";
  }
  for (const std::string &device : devices_) {
    line += (device == *devices_.begin() ? " on " : " and ") + device;
  }
  line += " in " + duration_text(console_.elapsed_ms());
  if (!failures_.empty()) {
    line += ", with " + count_of(failures_.size(), "error");
  }
  if (!why_slow_.empty()) {
    line += "; the slower tesseract engine ran, because " + why_slow_;
  }
  return choices_.empty() ? line : line + choices_text(choices_);
}

int Run::perform(const std::function<void()> &work) {
  const std::optional<Failure> fatal = failure_of([&] {
    if (!flags_.report.empty()) {
      report_.emplace(flags_.report, !flags_.out_dir.empty());
    }
    try {
      work();
    } catch (const ReportClash &) {
      report_.reset();
      throw;
    }
  });
  if (fatal) {
    complain(*fatal);
  }
  if (report_) {
    survive([&] { report_->write(outcome(), console_.elapsed_ms()); });
  }
  if (!fatal && (successes_ > 0 || failures_.empty())) {
    console_.tell(closing_line());
  }
  console_.hide_progress();
  const bool is_usage =
      successes_ == 0 && std::all_of(failures_.begin(), failures_.end(), [](const Failure &each) {
        return each.status() == GPUIMG_ERROR_ARGUMENT;
      });
  return failures_.empty() ? 0 : is_usage ? kExitWrongUsage : kExitFailed;
}

}  // namespace cli
