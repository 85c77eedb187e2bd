#include "run_report.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

namespace cli {
namespace {

using Json = nlohmann::ordered_json;

// File names need not be UTF-8.
std::string to_text(const Json &json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

void set_outcome(Json &json, const Failure *failure) {
  json["status"] = failure != nullptr ? failure->status() : gpuimg_status{GPUIMG_OK};
  json["message"] = failure != nullptr ? failure->what() : "";
}

// The sums and lists of all calls, and what the last one that ran says of its device.
Json combine(const std::vector<std::string> &calls) {
  Json whole = Json::parse(gpuimg_report_json(Report()));
  double compute_ms = 0;
  whole["files"] = Json::array();
  for (const std::string &text : calls) {
    const Json call = Json::parse(text);
    for (const char *key : {"device", "device_name", "reason", "engine"}) {
      if (const std::string value = call.value(key, ""); !value.empty()) {
        whole[key] = value;
      }
    }
    compute_ms += call.value("compute_ms", 0.0);
    whole["warnings"].insert(whole["warnings"].end(), call["warnings"].begin(), call["warnings"].end());
    whole["files"].push_back(call);
  }
  whole["compute_ms"] = compute_ms;
  return whole;
}

}  // namespace

RunReport::RunReport(const std::string &path, bool is_batch) : lists_files_(is_batch) {
  std::error_code ignored;
  if (path != "-" && !path.starts_with("/dev/") && std::filesystem::is_regular_file(path, ignored)) {
    if (char first = 0; std::ifstream(path) >> first && first != '{') {
      wrong_usage("--report would replace " + path + ", which is not a report; name another file");
    }
  }
  output_.emplace(path);
}

void RunReport::add(const Report &report, const Task &task, const Failure *failure) {
  Json call = Json::parse(gpuimg_report_json(report));
  set_outcome(call, failure);
  if (const Video video = std::exchange(video_, {}); video.frames > 0) {
    call.update(Json(video.placement));
    call["compute_ms"] = video.compute_ms;
    call["warnings"] = video.warnings;
    call["frames"] = video.frames;
  }
  if (task.input.empty()) {
    lists_files_ = false;
  } else {
    call["input"] = task.input;
    call["output"] = task.output;
  }
  calls_.push_back(to_text(call));
}

void RunReport::add_frames(const Report &report, int64_t count) {
  double ms = 0;
  gpuimg_report_number(report, "compute_ms", &ms);
  video_.compute_ms += ms;
  video_.frames += count;
  for (const char *key : {"device", "device_name", "reason"}) {
    video_.placement[key] = gpuimg_report_text(report, key);
  }
  for (int64_t i = 0; i < gpuimg_report_warning_count(report); ++i) {
    video_.warnings.insert(gpuimg_report_warning(report, i));
  }
}

void RunReport::write(const std::optional<Failure> &outcome, double total_ms) {
  Json whole = lists_files_ || calls_.size() != 1 ? combine(calls_) : Json::parse(calls_.front());
  set_outcome(whole, outcome ? &*outcome : nullptr);
  whole.emplace("compute_ms", 0);
  whole["total_ms"] = total_ms;
  output_->write(to_text(whole) + "\n");
  output_->commit();
}

}  // namespace cli
