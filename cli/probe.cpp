#include "probe.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstring>
#include <optional>
#include <string>

#include "gpuimg.h"

#if defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

extern char **environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace cli {
namespace {

constexpr unsigned kPatienceSeconds = 30;

std::string own_path() {
#if defined(__APPLE__)
  std::array<char, PATH_MAX> path{};
  uint32_t size = path.size();
  return _NSGetExecutablePath(path.data(), &size) == 0 ? path.data() : "";
#else
  return "/proc/self/exe";
#endif
}

// The child's wait status; nothing if it could not be started or watched.
std::optional<int> run_child(std::string backend) {
  std::string program = own_path();
  std::string argument(kProbeArgument);
  const std::array<char *, 4> arguments = {program.data(), argument.data(), backend.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }
  pid_t child = 0;
  const int error = posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (error != 0 || waitpid(child, &status, 0) != child) {
    return std::nullopt;
  }
  return status;
}

}  // namespace

// CUDA is not probed: it has one maker's driver, and starting that twice would cost every run a fifth of a
// second. The OpenCL loader starts whatever drivers are registered.
const char *probe_driver(void * /*user_data*/, const char *backend) {
  static std::string why;
  const std::optional<int> status = std::string_view(backend) == "opencl" ? run_child(backend) : std::nullopt;
  if (!status || *status == 0) {
    return nullptr;
  }
  if (!WIFSIGNALED(*status)) {
    why = "a driver ended the process while its devices were being listed";
  } else if (WTERMSIG(*status) == SIGALRM) {
    why = "a driver did not list its devices within " + std::to_string(kPatienceSeconds) + " s";
  } else {
    why = std::string("a driver crashed while its devices were being listed (") +
          strsignal(WTERMSIG(*status)) + ")";
  }
  return why.c_str();
}

void list_driver_and_exit(const char *backend) {
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  alarm(kPatienceSeconds);
  gpuimg_context_options options;
  gpuimg_context_options_init(&options, sizeof options);
  options.user_data = const_cast<char *>(backend);
  options.probe = [](void *wanted, const char *name) {
    return std::strcmp(static_cast<const char *>(wanted), name) == 0 ? nullptr : "not under test";
  };
  gpuimg_context *context = nullptr;
  gpuimg_device_list *list = nullptr;
  gpuimg_context_create(&options, &context, nullptr);
  gpuimg_device_list_create(context, &list, nullptr);
  _exit(0);
}

}  // namespace cli
