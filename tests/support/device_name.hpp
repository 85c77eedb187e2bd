#pragma once

#include <cstdio>
#include <string>

#include "gpuimg.h"

namespace harness {

// Of the first device whose id begins so; empty if there is none.
inline std::string device_name(const std::string &id) {
  std::string name;
  gpuimg_device_list *list = nullptr;
  if (gpuimg_device_list_create(nullptr, &list, nullptr) == GPUIMG_OK) {
    gpuimg_device_info info;
    for (int64_t i = 0; name.empty() && gpuimg_device_list_get(list, i, &info, sizeof info) == GPUIMG_OK;
         ++i) {
      name = std::string(info.id).starts_with(id) ? info.name : "";
    }
    gpuimg_device_list_destroy(list);
  }
  return name;
}

// If not, it prints that the test is skipped.
inline bool is_nvidia_card(const std::string &id) {
  const bool is_card = device_name(id).starts_with("NVIDIA");
  if (!is_card) {
    std::printf("skipped: %s is no NVIDIA card\n", id.c_str());
  }
  return is_card;
}

}  // namespace harness
