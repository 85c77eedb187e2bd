#include "transcript.hpp"

namespace cli {

Transcript::Transcript(Run &run, const gpuimg_reader *reader, std::vector<std::string> outputs)
    : run_(run), reader_(reader), outputs_(std::move(outputs)) {
  if (is_shared()) {
    open(0);
  }
}

void Transcript::attach(gpuimg_ocr_options &options) {
  options.user_data = this;
  options.progress = [](void *self, int64_t done, int64_t total) {
    return Run::on_progress(&static_cast<Transcript *>(self)->run_, done, total);
  };
  options.on_page = [](void *user_data, int64_t page, const gpuimg_document *document) -> int32_t {
    auto &self = *static_cast<Transcript *>(user_data);
    try {
      self.receive(page, document);
      return 0;
    } catch (...) {
      self.stop_cause_ = std::current_exception();
      return 1;
    }
  };
}

void Transcript::open(int64_t index) {
  index_ = index;
  pages_ = 0;
  any_was_read_ = false;
  if (outputs_.empty()) {
    output_.emplace();
  } else {
    output_.emplace(outputs_[index]);
  }
}

void Transcript::receive(int64_t page, const gpuimg_document *document) {
  gpuimg_element element{};
  gpuimg_document_element(document, GPUIMG_LEVEL_PAGE, 0, &element, sizeof element);
  if (element.error != nullptr) {
    run_.complain({GPUIMG_ERROR_PARTIAL, element.error});
  }
  const int64_t file = gpuimg_reader_page_file(reader_, page);
  try {
    if (!is_shared() && file != index_) {
      open(file);
    }
    any_was_read_ = any_was_read_ || element.error == nullptr;
    append(document, !is_shared() && gpuimg_reader_page_file(reader_, page + 1) != file);
  } catch (const Failure &failure) {
    if (is_shared()) {
      throw;
    }
    output_.reset();
    run_.complain(failure);
  }
}

void Transcript::append(const gpuimg_document *document, bool is_last) {
  if (!output_) {
    return;
  }
  if (outputs_.empty()) {
    run_.console().hide_progress();
  }
  if (pages_++ > 0) {
    output_->write("\f");
  }
  output_->write(gpuimg_document_text(document));
  if (is_last) {
    if (any_was_read_) {
      output_->commit();
    }
    output_.reset();
  }
}

void Transcript::finish(gpuimg_status status, const Report &report) {
  if (stop_cause_) {
    std::rethrow_exception(stop_cause_);
  }
  // The failed pages have been told as they came.
  report.check(status == GPUIMG_ERROR_PARTIAL ? gpuimg_status{GPUIMG_OK} : status);
  if (output_) {
    output_->commit();
  }
}

}  // namespace cli
