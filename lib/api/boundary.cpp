#include "api/boundary.hpp"

#include <utility>

#include "core/printable.hpp"
#include "runtime/fork_guard.hpp"

namespace gpuimg {
namespace {

void escape_messages(Report &report) {
  escape_controls(report.outcome.message);
  for (std::string &warning : report.warnings) {
    escape_controls(warning);
  }
  for (FailedPage &page : report.failed_pages) {
    escape_controls(page.message);
  }
}

}  // namespace

gpuimg_status run_guarded(gpuimg_report *report, const std::function<void(Report &)> &call) noexcept {
  Report unwanted;
  Report &target = report != nullptr ? report->report : unwanted;
  // The call's arguments may be this report's strings, such as its device.
  const Report previous = std::exchange(target, {});
  try {
    try {
      const ActiveCall active;
      const Stopwatch stopwatch;
      call(target);
      if (target.only_enqueued) {
        target.numbers.erase("compute_ms");
      } else {
        target.numbers["total_ms"] = stopwatch.ms();
      }
    } catch (...) {
      target.outcome = current_failure();
    }
    escape_messages(target);
  } catch (...) {
    target.outcome.status = GPUIMG_ERROR_MEMORY;  // there was no room even for the message
  }
  return target.outcome.status;
}

Context &context_of(gpuimg_context *context) {
  if (context != nullptr) {
    return *context;
  }
  // Never destroyed: drivers may already be gone when static destructors run.
  static auto *const process_default = new Context({});
  return *process_default;
}

void check_struct_size(const void *given, size_t size, size_t first_size, size_t our_size, const char *name) {
  constexpr size_t kLargestPlausible = 4096;
  check_argument(size >= first_size && size <= kLargestPlausible && size % sizeof(uint32_t) == 0, name,
                 " has a struct_size of ", size, "; fill it with its initialiser, passing its sizeof");
  const auto *bytes = static_cast<const char *>(given);
  if (size > our_size && std::any_of(bytes + our_size, bytes + size, [](char byte) { return byte != 0; })) {
    fail(GPUIMG_ERROR_UNSUPPORTED, name, " sets fields that gpuimg ", gpuimg_version(),
         " does not have; upgrade the library");
  }
}

}  // namespace gpuimg
