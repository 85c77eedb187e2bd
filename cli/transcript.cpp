#include "transcript.hpp"

#include <algorithm>

namespace cli {

Transcript::Transcript(Run &run, const gpuimg_reader *reader, std::vector<Destination> destinations)
    : run_(run), destinations_(std::move(destinations)) {
  std::vector<int64_t> inputs(gpuimg_reader_page_count(reader));  // of each page
  for (int64_t page = 0; page < std::ssize(inputs); ++page) {
    inputs[page] = gpuimg_reader_page_file(reader, page);
  }
  for (const Destination &destination : destinations_) {
    const bool prints = destination.path == "-";
    gpuimg_ocr_output &output = outputs_.emplace_back();
    gpuimg_ocr_output_init(&output, sizeof output, destination.format,
                           prints ? nullptr : destination.path.c_str());
    if (destination.input != Destination::kAllInputs) {
      const auto [first, end] = std::equal_range(inputs.begin(), inputs.end(), destination.input);
      output.first_page = first - inputs.begin();
      output.page_count = end - first;
    }
    if (prints) {
      output.user_data = this;
      output.write = [](void *user_data, const void *bytes, size_t count) {
        auto &self = *static_cast<Transcript *>(user_data);
        return self.attempt([&] { self.print({static_cast<const char *>(bytes), count}); });
      };
    }
  }
}

void Transcript::attach(gpuimg_ocr_options &options) {
  options.outputs = outputs_.data();
  options.output_count = outputs_.size();
  options.user_data = this;
  options.progress = [](void *self, int64_t done, int64_t total) {
    return Run::on_progress(&static_cast<Transcript *>(self)->run_, done, total);
  };
  options.on_failure = [](void *user_data, int64_t page, const char *cause) {
    auto &self = *static_cast<Transcript *>(user_data);
    return self.attempt([&] { self.note_failure(page, cause); });
  };
}

int32_t Transcript::attempt(const std::function<void()> &work) {
  try {
    work();
    return 0;
  } catch (...) {
    stop_cause_ = std::current_exception();
    return 1;
  }
}

void Transcript::note_failure(int64_t page, const std::string &cause) {
  ++failures_told_;
  run_.complain({GPUIMG_ERROR_PARTIAL, cause});
  mark_outputs_of(page, cause);
}

void Transcript::mark_outputs_of(int64_t page, const std::string &cause) {
  for (size_t i = 0; i < outputs_.size() && !run_.flags().out_dir.empty(); ++i) {
    const gpuimg_ocr_output &output = outputs_[i];
    const bool has_page = destinations_[i].input == Destination::kAllInputs ||
                          (page >= output.first_page && page < output.first_page + output.page_count);
    if (has_page && marked_.insert(destinations_[i].path).second) {
      run_.survive([&] { mark_incomplete(destinations_[i].path, cause); });
    }
  }
}

// After a call that stopped early, an unmarked output may still be the one from an earlier run.
void Transcript::remove_outdated_marks(bool ran_to_end) const {
  for (size_t i = 0; i < destinations_.size() && !run_.flags().out_dir.empty(); ++i) {
    const std::string &path = destinations_[i].path;
    if (std::error_code ignored;
        marked_.contains(path) ? !std::filesystem::is_regular_file(path, ignored) : ran_to_end) {
      remove_incomplete_mark(path);
    }
  }
}

void Transcript::print(std::string_view bytes) {
  run_.console().hide_progress();
  standard_output_.write(bytes);
}

void Transcript::finish(gpuimg_status status, const Report &report) {
  // The report lists pages first, and then outputs.
  while (failures_told_ < gpuimg_report_failure_count(report)) {
    int64_t page = 0;
    const std::string cause = gpuimg_report_failure(report, failures_told_, &page);
    note_failure(page, cause);
  }
  remove_outdated_marks(status == GPUIMG_OK || status == GPUIMG_ERROR_PARTIAL);
  if (stop_cause_) {
    std::rethrow_exception(stop_cause_);
  }
  report.check(status == GPUIMG_ERROR_PARTIAL ? gpuimg_status{GPUIMG_OK} : status);
}

}  // namespace cli
