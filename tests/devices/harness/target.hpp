#pragma once

#include <functional>
#include <string>

#include "support/device_memory.hpp"
#include "support/test_image.hpp"

#include "support/testing.hpp"

namespace harness {

// A device, and one way of handing it images.
struct Target {
  std::string device;
  std::string label;
  gpuimg_context *context = nullptr;
  DeviceMemory *memory = nullptr;  // null for host memory
  bool own_stream = false;
  bool has_f64 = true;
  // For emulators and checkers, which are a thousand times slower: a few small cases.
  bool brief = false;

  // Each checks that the call succeeds on this device and writes only `out`, which may be `in`.
  void canny(testing::TestImage &in, testing::TestImage &out, gpuimg_canny_options options,
             testing::TestImage *mask = nullptr) const;
  void denoise(testing::TestImage &in, testing::TestImage &out, gpuimg_denoise_options options) const;
};

struct Case {
  const char *name;
  void (*run)(const Target &);
};

#define HARNESS_CASE(group, function) (Case{#group ": " #function, function})

std::vector<Case> canny_cases();
std::vector<Case> canny_option_cases();
std::vector<Case> denoise_cases();
std::vector<Case> stream_cases();
std::vector<Case> treatment_cases();

}  // namespace harness
