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
    gpuimg_ocr_output &output = outputs_.emplace_back();
    gpuimg_ocr_output_init(&output, sizeof output, destination.format, destination.path.c_str());
    if (destination.input != Destination::kAllInputs) {
      const auto [first, end] = std::equal_range(inputs.begin(), inputs.end(), destination.input);
      output.first_page = first - inputs.begin();
      output.page_count = end - first;
    }
    if (destination.path.empty()) {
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
  // A page callback would make the library read also the pages that a PDF leaves alone.
  if (std::any_of(outputs_.begin(), outputs_.end(),
                  [](const gpuimg_ocr_output &output) { return output.format != GPUIMG_OUTPUT_PDF; })) {
    options.on_page = [](void *user_data, int64_t /*page*/, const gpuimg_document *document) {
      auto &self = *static_cast<Transcript *>(user_data);
      return self.attempt([&] { self.note_page(document); });
    };
  }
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

void Transcript::note_page(const gpuimg_document *document) {
  const gpuimg_element page = element_of(document, GPUIMG_LEVEL_PAGE, 0);
  if (page.error != nullptr) {
    run_.complain({GPUIMG_ERROR_PARTIAL, page.error});
    ++failures_told_;
  }
}

void Transcript::print(std::string_view bytes) {
  run_.console().hide_progress();
  standard_output_.write(bytes);
}

void Transcript::finish(gpuimg_status status, const Report &report) {
  // The report lists pages first, and then outputs.
  for (int64_t i = failures_told_; i < gpuimg_report_failure_count(report); ++i) {
    run_.complain({GPUIMG_ERROR_PARTIAL, gpuimg_report_failure(report, i, nullptr)});
  }
  if (stop_cause_) {
    std::rethrow_exception(stop_cause_);
  }
  report.check(status == GPUIMG_ERROR_PARTIAL ? gpuimg_status{GPUIMG_OK} : status);
}

}  // namespace cli
