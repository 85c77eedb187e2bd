#include <array>
#include <cmath>

#include "api/boundary.hpp"
#include "runtime/json.hpp"

namespace {

std::string to_json(const gpuimg::Report &report) {
  using gpuimg::Json;
  Json json = Json::Object{
      {"status", report.outcome.status}, {"message", report.outcome.message}, {"device", ""}, {"reason", ""}};
  for (const auto &[key, text] : report.texts) {
    json.set(key, text);
  }
  for (const auto &[key, number] : report.numbers) {
    constexpr double kLargestExactInteger = 0x1p53;
    if (number == std::floor(number) && std::abs(number) < kLargestExactInteger) {
      json.set(key, static_cast<int64_t>(number));
    } else {
      json.set(key, number);
    }
  }
  json.set("warnings", Json::Array(report.warnings.begin(), report.warnings.end()));
  Json::Array failed_pages;
  for (const gpuimg::FailedPage &failed : report.failed_pages) {
    failed_pages.emplace_back(Json::Object{{"page", failed.page}, {"message", failed.message}});
  }
  json.set("failed_pages", std::move(failed_pages));
  return json.dump();
}

}  // namespace

const char *gpuimg_version(void) {
  return GPUIMG_VERSION_TEXT;
}

const char *gpuimg_status_text(gpuimg_status status) {
  static constexpr std::array kTexts = {"success",
                                        "invalid argument",
                                        "not supported",
                                        "device unavailable",
                                        "device failure",
                                        "out of memory",
                                        "file error",
                                        "damaged or unknown file format",
                                        "language model missing or damaged",
                                        "limit exceeded",
                                        "cancelled",
                                        "some pages failed",
                                        "internal error"};
  return status >= 0 && status < std::ssize(kTexts) ? kTexts[status] : "unknown status";
}

gpuimg_report *gpuimg_report_create(void) {
  return new (std::nothrow) gpuimg_report;
}

void gpuimg_report_destroy(gpuimg_report *report) {
  delete report;
}

const char *gpuimg_report_message(const gpuimg_report *report) {
  return report != nullptr ? report->report.outcome.message.c_str() : "";
}

const char *gpuimg_report_device(const gpuimg_report *report) {
  return gpuimg_report_text(report, "device");
}

const char *gpuimg_report_reason(const gpuimg_report *report) {
  return gpuimg_report_text(report, "reason");
}

const char *gpuimg_report_text(const gpuimg_report *report, const char *key) {
  if (report == nullptr || key == nullptr) {
    return "";
  }
  if (std::string_view(key) == "message") {
    return gpuimg_report_message(report);
  }
  const auto found = report->report.texts.find(key);
  return found != report->report.texts.end() ? found->second.c_str() : "";
}

int32_t gpuimg_report_number(const gpuimg_report *report, const char *key, double *value) {
  if (report == nullptr || key == nullptr || value == nullptr) {
    return 0;
  }
  if (std::string_view(key) == "status") {
    *value = report->report.outcome.status;
    return 1;
  }
  const auto found = report->report.numbers.find(key);
  if (found == report->report.numbers.end()) {
    return 0;
  }
  *value = found->second;
  return 1;
}

int64_t gpuimg_report_warning_count(const gpuimg_report *report) {
  return report != nullptr ? std::ssize(report->report.warnings) : 0;
}

const char *gpuimg_report_warning(const gpuimg_report *report, int64_t index) {
  return index >= 0 && index < gpuimg_report_warning_count(report) ? report->report.warnings[index].c_str()
                                                                   : "";
}

int64_t gpuimg_report_failure_count(const gpuimg_report *report) {
  return report != nullptr ? std::ssize(report->report.failed_pages) : 0;
}

const char *gpuimg_report_failure(const gpuimg_report *report, int64_t index, int64_t *page) {
  if (index < 0 || index >= gpuimg_report_failure_count(report)) {
    return "";
  }
  const gpuimg::FailedPage &failed = report->report.failed_pages[index];
  if (page != nullptr) {
    *page = failed.page;
  }
  return failed.message.c_str();
}

int64_t gpuimg_report_filter_count(const gpuimg_report *report) {
  return report != nullptr ? std::ssize(report->report.filters) : 0;
}

gpuimg_status gpuimg_report_filter(const gpuimg_report *report, int64_t index, gpuimg_filter *filter,
                                   size_t struct_size) {
  if (index < 0 || index >= gpuimg_report_filter_count(report) || filter == nullptr ||
      struct_size < gpuimg::kFirstSize<gpuimg_filter>) {
    return GPUIMG_ERROR_ARGUMENT;
  }
  gpuimg::write_struct(report->report.filters[index], filter, struct_size);
  return GPUIMG_OK;
}

const char *gpuimg_report_treatment(const gpuimg_report *report, int64_t index) {
  return report != nullptr && index >= 0 && index < std::ssize(report->report.treatments)
             ? report->report.treatments[index].c_str()
             : "";
}

const char *gpuimg_report_json(gpuimg_report *report) {
  if (report == nullptr) {
    return "";
  }
  const gpuimg_status status =
      gpuimg::guarded(nullptr, [&](gpuimg::Report &) { report->json = to_json(report->report); });
  return status == GPUIMG_OK ? report->json.c_str() : "";
}
