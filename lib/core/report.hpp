#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace gpuimg {

struct FailedPage {
  int64_t page = 0;
  std::string message;
};

// What one call did. The keys of `texts` and `numbers` are public: docs/c-api.md lists them.
struct Report {
  Failure outcome;
  std::map<std::string, std::string, std::less<>> texts;
  std::map<std::string, double, std::less<>> numbers;
  std::vector<std::string> warnings;
  std::vector<FailedPage> failed_pages;
  std::vector<gpuimg_filter> filters;
  std::vector<std::string> treatments;  // the text of each filter, if they are treatments
  bool only_enqueued = false;           // on the caller's stream, so that host timings would mislead

  void warn_once(const std::string &warning) {
    if (std::find(warnings.begin(), warnings.end(), warning) == warnings.end()) {
      warnings.push_back(warning);
    }
  }
};

class Stopwatch {
 public:
  [[nodiscard]] double ms() const {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace gpuimg
