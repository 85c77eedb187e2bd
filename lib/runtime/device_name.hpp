#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace gpuimg {

// In the order in which they are listed.
constexpr std::array<std::string_view, 3> kBackendNames = {"cpu", "cuda", "opencl"};

struct DeviceName {
  std::string backend = "cpu";
  int index = 0;

  [[nodiscard]] std::string id() const;
  [[nodiscard]] bool is_cpu() const { return backend == "cpu"; }
  auto operator<=>(const DeviceName &) const = default;
};

// The devices in a text such as "cuda" or "cuda:0,cuda:1"; none for "auto".
std::vector<DeviceName> parse_device_names(std::string_view text);

}  // namespace gpuimg
