#pragma once

#include "core/optional_function.hpp"

namespace gpuimg::tess {

// While it lives, OpenMP regions that this thread enters run on this thread alone. Tesseract asks for its
// threads by number, so omp_set_num_threads has no effect on it. The runtime is looked up, not linked: that
// finds the one that Tesseract uses, and none if it was built without.
class SerialOpenMp {
 public:
  SerialOpenMp() {
    if (runtime().get_levels != nullptr && runtime().set_levels != nullptr) {
      saved_levels_ = runtime().get_levels();
      runtime().set_levels(0);
    }
  }
  SerialOpenMp(const SerialOpenMp &) = delete;
  SerialOpenMp &operator=(const SerialOpenMp &) = delete;
  ~SerialOpenMp() {
    if (saved_levels_ > 0) {
      runtime().set_levels(saved_levels_);
    }
  }

 private:
  struct Runtime {
    int (*get_levels)();
    void (*set_levels)(int);
  };

  static const Runtime &runtime() {
    static const Runtime found{optional_function<int()>("omp_get_max_active_levels"),
                               optional_function<void(int)>("omp_set_max_active_levels")};
    return found;
  }

  int saved_levels_ = 0;
};

}  // namespace gpuimg::tess
