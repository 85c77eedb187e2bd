// Owners for the handles of gpuimg.h, and its statuses as exceptions.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "gpuimg.h"

namespace cli {

class Failure : public std::runtime_error {
 public:
  Failure(gpuimg_status status, const std::string &message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] gpuimg_status status() const { return status_; }

 private:
  gpuimg_status status_;
};

[[noreturn]] inline void wrong_usage(const std::string &message) {
  throw Failure(GPUIMG_ERROR_ARGUMENT, message);
}

template <class T, void (*Destroy)(T *)>
struct Destroyer {
  void operator()(T *handle) const { Destroy(handle); }
};

template <class T, void (*Destroy)(T *)>
using Owned = std::unique_ptr<T, Destroyer<T, Destroy>>;

using Context = Owned<gpuimg_context, gpuimg_context_destroy>;
using Reader = Owned<gpuimg_reader, gpuimg_reader_close>;
using Writer = Owned<gpuimg_writer, gpuimg_writer_close>;

// Converts to a gpuimg_report *.
class Report {
 public:
  Report() {
    if (!report_) {
      throw std::bad_alloc();
    }
  }

  operator gpuimg_report *() const { return report_.get(); }

  void check(gpuimg_status status) const {
    if (status != GPUIMG_OK) {
      throw Failure(status, gpuimg_report_message(*this));
    }
  }

 private:
  Owned<gpuimg_report, gpuimg_report_destroy> report_{gpuimg_report_create()};
};

inline const char *text_or_null(const std::string &text) {
  return text.empty() ? nullptr : text.c_str();
}

inline gpuimg_element element_of(const gpuimg_document *document, int32_t level, int64_t index) {
  gpuimg_element element{};
  gpuimg_document_element(document, level, index, &element, sizeof element);
  return element;
}

inline std::vector<const char *> c_strings(const std::vector<std::string> &texts) {
  std::vector<const char *> pointers;
  pointers.reserve(texts.size());
  for (const std::string &text : texts) {
    pointers.push_back(text.c_str());
  }
  return pointers;
}

}  // namespace cli
