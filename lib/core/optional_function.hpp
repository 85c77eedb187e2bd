#pragma once

#include <dlfcn.h>

namespace gpuimg {

// A function of the program or of this module's libraries, or null if none has it.
template <class Function>
Function *optional_function(const char *name) {
  void *function = dlsym(RTLD_DEFAULT, name);
  // On macOS, only RTLD_NEXT reaches the dependencies of a module that was loaded privately.
  return reinterpret_cast<Function *>(function != nullptr ? function : dlsym(RTLD_NEXT, name));
}

}  // namespace gpuimg
