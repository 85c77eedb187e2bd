#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace harness {

// Calls a function of NVIDIA's driver by name, so that the tests build without the toolkit.
// Arguments must have exactly the widths that the driver declares.
template <class... Arguments>
int try_cuda_call(const char *name, Arguments... arguments) {
  static void *const driver = dlopen("libcuda.so.1", RTLD_NOW);
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
  return function != nullptr ? function(arguments...) : -1;
}

template <class... Arguments>
void cuda_call(const char *name, Arguments... arguments) {
  const int result = try_cuda_call(name, arguments...);
  if (result != 0) {
    throw std::runtime_error(std::string(name) + " gave " + std::to_string(result));
  }
}

}  // namespace harness
