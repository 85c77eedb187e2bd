#pragma once

#include <mutex>

#include "io/pdf/module/objects.hpp"

namespace gpuimg::pdf {

// qpdf parses objects on first need, so even looking at one takes the lock.
struct ParsedFile {
  std::mutex mutex;
  // qpdf takes a failed read or allocation for damage, and remembers the object as missing. A copy would
  // then lack it unnoticed, so such a fault is final.
  std::exception_ptr fault;
  QPDF qpdf;
  std::vector<Page> pages;
  Limits limits;

  template <class Work>
  void locked(const Work &work) {
    const std::lock_guard lock(mutex);
    check_no_fault();
    try {
      work();
    } catch (...) {
      check_no_fault();
      rethrow_with_status();
    }
    check_no_fault();
  }

  template <class Work>
  auto locked_result(const Work &work) {
    decltype(work()) result;
    locked([&] { result = work(); });
    return result;
  }

 private:
  // It also keeps the warnings from piling up.
  void check_no_fault() {
    for (const QPDFExc &warning : qpdf.getWarnings()) {
      if (!fault && tells_of_memory(warning)) {
        fault = std::make_exception_ptr(std::bad_alloc());
      }
    }
    if (fault) {
      std::rethrow_exception(fault);
    }
  }
};

// qpdf's own writer needs the whole document first. This one writes each page as soon as it has been read.
std::unique_ptr<PdfCopy> make_copy(ParsedFile &file, PdfTarget &target, int64_t tree, int64_t font);

}  // namespace gpuimg::pdf
