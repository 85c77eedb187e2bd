#include "runtime/device_name.hpp"

#include <algorithm>
#include <charconv>

#include "core/error.hpp"

namespace gpuimg {
namespace {

DeviceName parse_device_name(std::string_view text) {
  const size_t colon = text.find(':');
  DeviceName name{std::string(text.substr(0, colon))};
  bool valid = std::find(kBackendNames.begin(), kBackendNames.end(), name.backend) != kBackendNames.end();
  if (colon != std::string_view::npos) {
    const char *last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data() + colon + 1, last, name.index);
    valid = valid && error == std::errc() && end == last && name.index >= 0 && !name.is_cpu();
  }
  check_argument(valid, "there is no device called '", text,
                 "'; use auto, cpu, gpu or an id that `gpuimg devices` lists, such as cuda:0");
  return name;
}

}  // namespace

std::string DeviceName::id() const {
  return is_cpu() ? backend : backend + ":" + std::to_string(index);
}

std::vector<DeviceName> parse_device_names(std::string_view text) {
  std::vector<DeviceName> names;
  if (text == "auto") {
    return names;
  }
  for (size_t start = 0; start <= text.size();) {
    const size_t comma = std::min(text.find(',', start), text.size());
    const DeviceName name = parse_device_name(text.substr(start, comma - start));
    if (std::find(names.begin(), names.end(), name) != names.end()) {
      fail(GPUIMG_ERROR_ARGUMENT, "the device ", name.id(), " is named twice in '", text, "'");
    }
    names.push_back(name);
    start = comma + 1;
  }
  return names;
}

}  // namespace gpuimg
