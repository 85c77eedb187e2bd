// CMocka for C++, and the few things that every test needs. Include it after all other headers: CMocka's
// fail() and skip() macros clash with the standard library.
#pragma once

#include <csetjmp>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "gpuimg.h"

extern "C" {
#include <cmocka.h>
}

namespace testing {

constexpr int kExitSkipped = 77;

template <class T, void (*Destroy)(T *)>
struct Destroyer {
  void operator()(T *handle) const { Destroy(handle); }
};

// Owns one of the ABI's handles.
template <class T, void (*Destroy)(T *)>
using Owned = std::unique_ptr<T, Destroyer<T, Destroy>>;

// Passes for a gpuimg_report *.
class Report {
 public:
  operator gpuimg_report *() const { return report_.get(); }
  [[nodiscard]] std::string message() const { return gpuimg_report_message(*this); }
  [[nodiscard]] std::string text(const char *key) const { return gpuimg_report_text(*this, key); }
  [[nodiscard]] double number(const char *key) const {
    double value = 0;
    assert_true(gpuimg_report_number(*this, key, &value));
    return value;
  }

 private:
  Owned<gpuimg_report, gpuimg_report_destroy> report_{gpuimg_report_create()};
};

inline void expect_contains(const std::string &text, const std::string &part) {
  if (text.find(part) == std::string::npos) {
    fail_msg("'%s' does not contain '%s'", text.c_str(), part.c_str());
  }
}

inline void expect_ok(gpuimg_status status, const Report &report) {
  if (status != GPUIMG_OK) {
    fail_msg("%s: %s", gpuimg_status_text(status), report.message().c_str());
  }
}

// The call must have failed with `wanted`, and its message must name `cause`.
inline void expect_error(gpuimg_status status, const Report &report, gpuimg_status wanted,
                         const std::string &cause) {
  if (status != wanted) {
    fail_msg("expected '%s' (%s), got '%s': %s", gpuimg_status_text(wanted), cause.c_str(),
             gpuimg_status_text(status), report.message().c_str());
  }
  expect_contains(report.message(), cause);
}

// A path under GPUIMG_TEST_DATA. Skips the test where that is not set, so call it first.
inline std::string data_path(const char *relative) {
  const char *root = std::getenv("GPUIMG_TEST_DATA");
  if (root == nullptr || *root == '\0') {
    skip();
    return {};
  }
  return std::string(root) + "/" + relative;
}

// An empty folder that goes with its owner.
class TemporaryFolder {
 public:
  TemporaryFolder() : path_((std::filesystem::temp_directory_path() / "gpuimg-test-XXXXXX").string()) {
    assert_non_null(mkdtemp(path_.data()));
  }
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::string &path() const { return path_; }
  std::string operator/(const std::string &name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

}  // namespace testing
