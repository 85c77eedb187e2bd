#include "io/files/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <optional>

#include "core/report.hpp"
#include "io/files/descriptor.hpp"

extern char **environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace gpuimg {
namespace {

// Owns a running child, which does not outlive it.
class Process {
 public:
  Process(Child &child, int output) {
    std::vector<char *> arguments;
    for (std::string &argument : child.arguments) {
      arguments.push_back(argument.data());
    }
    arguments.push_back(nullptr);
    const int error = spawn(arguments, child.input, output);
    if (error == ENOENT) {
      fail(GPUIMG_ERROR_UNSUPPORTED, child.if_missing);
    }
    if (error != 0) {
      fail(GPUIMG_ERROR_FILE, child.arguments[0],
           " cannot be started: ", std::generic_category().message(error));
    }
  }
  Process(const Process &) = delete;
  Process &operator=(const Process &) = delete;

  ~Process() {
    if (!status()) {
      ::kill(id_, SIGKILL);
      while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
      }
    }
  }

  // Nothing while it runs. Where the program reaps or ignores its children, the status is lost, and is 0.
  std::optional<int> status() {
    if (int found = 0; !status_ && ::waitpid(id_, &found, WNOHANG) != 0) {
      status_ = found;
    }
    return status_;
  }

 private:
  int spawn(const std::vector<char *> &arguments, int input, int output) {
    posix_spawn_file_actions_t actions;
    if (const int error = posix_spawn_file_actions_init(&actions); error != 0) {
      return error;
    }
    int error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    error = error != 0 ? error : posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    error = error != 0 ? error
                       : posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    error =
        error != 0 ? error : posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
  }

  pid_t id_ = 0;
  std::optional<int> status_;
};

// Neither end may leak into a child that another thread starts.
void open_pipe(Descriptor &reading, Descriptor &writing) {
  std::array<int, 2> ends = {-1, -1};
#ifdef __APPLE__
  const bool is_open = ::pipe(ends.data()) == 0 && ::fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
                       ::fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#else
  const bool is_open = ::pipe2(ends.data(), O_CLOEXEC) == 0;
#endif
  reading.reset(ends[0]);
  writing.reset(ends[1]);
  if (!is_open) {
    fail(GPUIMG_ERROR_FILE, "a pipe cannot be made: ", errno_text());
  }
}

// False at the end.
bool read_more(int pipe, std::vector<uint8_t> &bytes) {
  constexpr int kPatienceMs = 20;
  constexpr size_t kPiece = size_t{1} << 16;
  pollfd waiting{.fd = pipe, .events = POLLIN};
  if (::poll(&waiting, 1, kPatienceMs) <= 0) {
    return true;
  }
  const size_t size = bytes.size();
  bytes.resize(size + kPiece);
  const ssize_t count = ::read(pipe, bytes.data() + size, kPiece);
  if (count < 0 && errno != EINTR) {
    fail(GPUIMG_ERROR_FILE, "a pipe cannot be read: ", errno_text());
  }
  bytes.resize(size + std::max<ssize_t>(count, 0));
  return count != 0;
}

}  // namespace

std::vector<uint8_t> output_of(Child child) {
  const std::string &name = child.arguments.at(0);
  Descriptor reading;
  Descriptor writing;
  open_pipe(reading, writing);
  const Stopwatch stopwatch;
  Process process(child, writing.get());
  writing.reset();
  std::vector<uint8_t> bytes;
  for (bool is_writing = true; is_writing || !process.status();) {
    if (stopwatch.ms() > 1000 * child.seconds) {
      fail(GPUIMG_ERROR_LIMIT, name, " did not finish within the time limit of ", child.seconds,
           " s; raise the limit if the file is sound");
    }
    if (std::ssize(bytes) > child.most_bytes) {
      fail(GPUIMG_ERROR_FORMAT, name, " wrote more than the ", child.most_bytes,
           " bytes that were expected; the file may be damaged");
    }
    if (is_writing) {
      is_writing = read_more(reading.get(), bytes);
    } else {
      ::poll(nullptr, 0, 1);
    }
  }
  if (const int status = process.status().value_or(0); status != 0) {
    // Ctrl-C and a scheduler's SIGTERM reach the child too. That cancels the call; it is not a failure of the
    // page.
    if (WIFSIGNALED(status) &&
        (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGHUP)) {
      fail(GPUIMG_ERROR_CANCELLED, name, " was interrupted");
    }
    fail(GPUIMG_ERROR_FORMAT, name,
         WIFSIGNALED(status) ? join(" was ended by signal ", WTERMSIG(status))
                             : join(" failed with exit status ", WEXITSTATUS(status)),
         "; the file may be damaged");
  }
  return bytes;
}

}  // namespace gpuimg
