#pragma once

#include <mutex>
#include <set>

#include "io/pdf/module/font.hpp"

namespace gpuimg::pdf {

// qpdf parses objects on first need, so even looking at one takes the lock.
struct ParsedFile {
  std::mutex mutex;
  // qpdf takes a failed read or allocation for damage, and remembers the object as missing. A copy would
  // then lack it unnoticed, so such a fault is final.
  std::exception_ptr fault;
  QPDF qpdf;
  std::vector<Page> pages;
  std::set<QPDFObjGen> page_ids;  // of those that are sound
  Limits limits;
  PdfBytes bytes;
  Fonts fonts;
  bool was_repaired = false;  // its index was damaged, and qpdf has made a new one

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
      was_repaired = was_repaired || warning.getMessageDetail().find("reconstruct") != std::string::npos;
      if (!fault && tells_of_memory(warning)) {
        fault = std::make_exception_ptr(std::bad_alloc());
      }
    }
    if (fault) {
      std::rethrow_exception(fault);
    }
  }
};

}  // namespace gpuimg::pdf
