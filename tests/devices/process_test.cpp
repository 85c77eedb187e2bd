// Forks, exits and dlclose around a live context, on every device. The library is loaded by hand, from the
// path in the first argument, and only in child processes.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <functional>
#include <thread>

#include "support/testing.hpp"

namespace {

const char *library_path = nullptr;

#define FROM_LIBRARY(function) reinterpret_cast<decltype(&(function))>(dlsym(library_, #function))

class Program {
 public:
  Program() : library_(dlopen(library_path, RTLD_NOW)), pixels_(kSide * kSide) {
    FROM_LIBRARY(gpuimg_context_create)(nullptr, &context_, nullptr);
    for (size_t i = 0; i < pixels_.size(); ++i) {
      pixels_[i] = static_cast<uint8_t>(i * i / 7);
    }
  }

  gpuimg_status canny(const char *device, gpuimg_progress_callback progress = nullptr) {
    edges.assign(pixels_.size(), 1);
    gpuimg_image in;
    gpuimg_image out;
    FROM_LIBRARY(gpuimg_image_init)(&in, sizeof in, pixels_.data(), GPUIMG_U8, kSide, kSide, 1);
    FROM_LIBRARY(gpuimg_image_init)(&out, sizeof out, edges.data(), GPUIMG_U8, kSide, kSide, 1);
    gpuimg_canny_options options;
    FROM_LIBRARY(gpuimg_canny_options_init)(&options, sizeof options);
    options.device = device;
    options.progress = progress;
    return FROM_LIBRARY(gpuimg_canny)(context_, &in, &out, &options, nullptr);
  }

  // Returns the kinds of GPU that are present.
  std::vector<const char *> use_every_backend() {
    std::vector<const char *> gpus;
    for (const char *backend : {"cuda", "opencl"}) {
      if (canny(backend) == GPUIMG_OK) {
        gpus.push_back(backend);
      }
    }
    canny("cpu");
    return gpus;
  }

  void destroy_context() { FROM_LIBRARY(gpuimg_context_destroy)(context_); }
  bool unload() { return dlclose(library_) == 0; }

  std::vector<uint8_t> edges;

 private:
  static constexpr size_t kSide = 600;  // enough for several threads
  void *library_;
  gpuimg_context *context_ = nullptr;
  std::vector<uint8_t> pixels_;
};

// Whether `work` returns true in a child that then ends by way of `leave`, neither crashing nor hanging.
bool holds_in_child(const std::function<bool()> &work, void (*leave)(int) = std::exit) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    for (const int crash : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) {
      std::signal(crash, SIG_DFL);  // CMocka would catch them, and run the other tests in the child
    }
    alarm(200);
    leave(work() ? 0 : 1);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

void exit_with_a_live_context_is_clean(void ** /*state*/) {
  assert_true(holds_in_child([] {
    static Program program;
    program.use_every_backend();
    return program.canny("auto") == GPUIMG_OK;
  }));
}

void dlclose_with_a_live_context_is_clean(void ** /*state*/) {
  assert_true(holds_in_child([] {
    static Program first;
    first.use_every_backend();
    const bool unloaded = first.unload();
    static Program second;
    second.use_every_backend();
    return unloaded && second.edges == first.edges && second.unload();
  }));
}

void a_child_forked_after_use_computes_on_the_cpu(void ** /*state*/) {
  assert_true(holds_in_child([] {
    static Program program;
    const std::vector<const char *> gpus = program.use_every_backend();
    const std::vector<uint8_t> expected = program.edges;
    const auto in_grandchild = [&] {
      bool holds = program.canny("auto") == GPUIMG_OK && program.edges == expected;
      for (const char *gpu : gpus) {
        holds = holds && program.canny(gpu) == GPUIMG_ERROR_NO_DEVICE;
      }
      program.destroy_context();
      Program fresh;
      return holds && fresh.canny("auto") == GPUIMG_OK && fresh.edges == expected;
    };
    return holds_in_child(in_grandchild, _exit) && program.use_every_backend() == gpus;
  }));
}

void a_child_forked_during_a_call_gets_an_error(void ** /*state*/) {
  assert_true(holds_in_child([] {
    static Program program;
    static std::atomic<bool> inside = false;
    static std::atomic<bool> released = false;
    std::thread caller([] {
      program.canny("cpu", [](void *, int64_t, int64_t) {
        inside = true;
        while (!released) {
          usleep(1000);
        }
        return 0;
      });
    });
    while (!inside) {
      usleep(1000);
    }
    const bool refused =
        holds_in_child([] { return program.canny("cpu") == GPUIMG_ERROR_UNSUPPORTED; }, _exit);
    released = true;
    caller.join();
    return refused;
  }));
}

}  // namespace

int main(int argc, char **argv) {
  library_path = argc > 1 ? argv[1] : "libgpuimg.so.1";
  const CMUnitTest tests[] = {cmocka_unit_test(exit_with_a_live_context_is_clean),
                              cmocka_unit_test(dlclose_with_a_live_context_is_clean),
                              cmocka_unit_test(a_child_forked_after_use_computes_on_the_cpu),
                              cmocka_unit_test(a_child_forked_during_a_call_gets_an_error)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
