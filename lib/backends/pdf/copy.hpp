#pragma once

#include <mutex>

#include "backends/pdf/objects.hpp"

namespace gpuimg::pdf {

// qpdf parses objects on first need, so even looking at one takes the lock.
struct ParsedFile {
  std::mutex mutex;
  QPDF qpdf;
  std::vector<Page> pages;
  Limits limits;

  template <class Work>
  auto locked(const Work &work) {
    const std::lock_guard lock(mutex);
    qpdf.getWarnings();  // which would otherwise pile up
    try {
      return work();
    } catch (...) {
      rethrow_with_status();
    }
  }
};

// qpdf's own writer needs the whole document first. This one writes each page as soon as it has been read.
std::unique_ptr<PdfCopy> make_copy(ParsedFile &file, PdfTarget &target, int64_t tree, int64_t font);

}  // namespace gpuimg::pdf
