#pragma once

#include "backends/opencl/api.hpp"
#include "interface/backend.hpp"

namespace gpuimg::opencl {

// All that is ever asked of the driver about a device.
struct DeviceFacts {
  cl_platform_id platform = nullptr;
  cl_device_id id = nullptr;
  DeviceInfo info;
  std::string identity;  // all that a compiled program depends on
  int64_t max_allocation = 0;
  int64_t units = 1;
  int64_t local_bytes = 0;
  size_t max_group_size = 1;    // of a one-dimensional launch
  bool is_nvidia = false;       // with NVIDIA's own compiler
  bool has_half_pairs = false;  // NVIDIA's, from Volta on
  bool has_version_1_2 = false;
  // NVIDIA's, without a display. No watchdog stops its kernels, and one that fails makes all later calls
  // fail.
  bool is_unwatched = false;
  std::string pocl_cache;  // that driver's own folder; empty for other drivers
};

struct Inventory {
  std::vector<DeviceFacts> devices;  // in the loader's order
  std::vector<Unavailable> failures;
  std::vector<std::string> platform_names;
};

// A platform or device that fails is left out, and named among the failures.
Inventory take_inventory();

}  // namespace gpuimg::opencl
