#pragma once

#include <cstdint>

namespace gpuimg {

// Raise this with any change to a header in this folder or to a core type that they use.
constexpr int32_t kModuleInterfaceVersion = 2;

}  // namespace gpuimg

// Defines a module's two exports. The instance is never destroyed, so no driver is called during exit.
#define GPUIMG_DEFINE_MODULE(Interface, Implementation)                                   \
  extern "C" __attribute__((visibility("default"))) int32_t gpuimg_module_version() {     \
    return gpuimg::kModuleInterfaceVersion;                                               \
  }                                                                                       \
  extern "C" __attribute__((visibility("default"))) void *gpuimg_module_instance() {      \
    static auto *const instance = static_cast<gpuimg::Interface *>(new (Implementation)); \
    return instance;                                                                      \
  }
