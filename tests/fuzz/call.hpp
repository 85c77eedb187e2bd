#pragma once

#include <algorithm>

#include "fuzz.hpp"
#include "gpuimg.h"

namespace fuzz {

// A new context, of one CPU thread and little memory, and a report.
struct Call {
  gpuimg_context *context = nullptr;
  gpuimg_report *report = gpuimg_report_create();

  Call() {
    const std::string cache = scratch_path("cache");
    gpuimg_context_options options;
    gpuimg_context_options_init(&options, sizeof options);
    options.device = "cpu";
    options.cache_dir = cache.c_str();
    options.threads = 1;
    options.memory_limit = 64 << 20;
    expect(gpuimg_context_create(&options, &context, report), {GPUIMG_OK});
  }
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;
  ~Call() {
    gpuimg_context_destroy(context);
    gpuimg_report_destroy(report);
  }

  void expect(gpuimg_status status, std::initializer_list<gpuimg_status> allowed) const {
    const std::string message = gpuimg_report_message(report);
    require(std::count(allowed.begin(), allowed.end(), status) > 0,
            gpuimg_status_text(status) + (": " + message));
    require(message.empty() == (status == GPUIMG_OK), "the message does not fit the status");
    require(*gpuimg_report_json(report) == '{', "the report is no JSON");
  }
};

}  // namespace fuzz
