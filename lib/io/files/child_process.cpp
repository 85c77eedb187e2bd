#include "io/files/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <utility>

#include <array>
#include <csignal>
#include <optional>

#include "core/report.hpp"

extern char **environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace gpuimg {

// Owns a running child, which does not outlive it.
class ChildOutput::Process {
 public:
  Process(Child &child, int input, int output) {
    std::vector<char *> arguments;
    for (std::string &argument : child.arguments) {
      arguments.push_back(argument.data());
    }
    arguments.push_back(nullptr);
    const int error = spawn(arguments, input, output);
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

namespace {

constexpr size_t kMostAtOnce = size_t{1} << 16;  // bytes of one read

// Neither end may leak into a child that another thread starts. Unlike a pipe, a socket can be ended while a
// forked process still holds a copy of it.
void open_channel(Descriptor &ours, Descriptor &childs) {
  std::array<int, 2> ends = {-1, -1};
#ifdef __APPLE__
  const bool is_open = ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0 &&
                       ::fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
                       ::fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#else
  const bool is_open = ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
#endif
  ours.reset(ends[0]);
  childs.reset(ends[1]);
  if (!is_open || ::fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0) {
    fail(GPUIMG_ERROR_FILE, "a pipe cannot be made: ", errno_text());
  }
}

// The bytes that a read or a write has moved.
size_t moved(ssize_t count) {
  if (count < 0 && errno != EINTR && errno != EAGAIN) {
    fail(GPUIMG_ERROR_FILE, "a pipe has failed: ", errno_text());
  }
  return std::max<ssize_t>(count, 0);
}

}  // namespace

ChildOutput::ChildOutput(Child child) : child_(std::move(child)) {
  Descriptor childs_output;
  open_channel(input_, childs_input_);
  open_channel(output_, childs_output);
  process_ = std::make_unique<Process>(child_, childs_input_.get(), childs_output.get());
}

ChildOutput::~ChildOutput() = default;

void ChildOutput::write_input() {
  std::string &input = child_.input;
  written_ += moved(::write(input_.get(), input.data() + written_, input.size() - written_));
  if (written_ == input.size()) {
    ::shutdown(input_.get(), SHUT_WR);
    input_.reset();
    std::string().swap(input);
  }
}

void ChildOutput::exchange_bytes() {
  constexpr int kPatienceMs = 20;
  std::array<pollfd, 2> ends = {
      {{.fd = output_.get(), .events = POLLIN}, {.fd = input_.get(), .events = POLLOUT}}};
  if (::poll(ends.data(), ends.size(), kPatienceMs) <= 0) {
    return;
  }
  if (ends[1].revents != 0) {
    write_input();
  }
  if (ends[0].revents != 0) {
    std::array<uint8_t, kMostAtOnce> bytes;
    const ssize_t count = ::read(output_.get(), bytes.data(), bytes.size());
    has_ended_ = count == 0;
    unread_.insert(unread_.end(), bytes.data(), bytes.data() + moved(count));
  }
}

std::vector<uint8_t> ChildOutput::next(const PieceSize &piece_size, int64_t most_bytes) {
  const std::string &name = child_.arguments[0];
  const Stopwatch stopwatch;
  for (size_t size = 0;;) {
    size = size > 0 ? size : piece_size({reinterpret_cast<const char *>(unread_.data()), unread_.size()});
    if ((size > 0 ? size : unread_.size()) > static_cast<size_t>(most_bytes)) {
      fail(GPUIMG_ERROR_FORMAT, name, " wrote more than the ", most_bytes,
           " bytes that were expected; the file may be damaged");
    }
    if (size > 0 && unread_.size() >= size) {
      std::vector<uint8_t> piece =
          std::exchange(unread_, {unread_.data() + size, unread_.data() + unread_.size()});
      piece.resize(size);
      return piece;
    }
    if (stopwatch.ms() > 1000 * child_.seconds) {
      fail(GPUIMG_ERROR_LIMIT, name, " did not finish within the time limit of ", child_.seconds,
           " s; raise the limit if the file is sound");
    }
    if (!has_ended_) {
      unread_.reserve(size > 0 ? size + kMostAtOnce : 0);
      exchange_bytes();
    } else if (const std::optional<int> status = process_->status()) {
      fail_with_status(*status);
    } else {
      ::poll(nullptr, 0, 1);
    }
  }
}

void ChildOutput::fail_with_status(int status) const {
  const std::string &name = child_.arguments[0];
  // Ctrl-C and a scheduler's SIGTERM reach the child too. That cancels the call, and fails no page.
  if (WIFSIGNALED(status) &&
      (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGHUP)) {
    fail(GPUIMG_ERROR_CANCELLED, name, " was interrupted");
  }
  fail(GPUIMG_ERROR_FORMAT, name,
       status == 0           ? " ended before it had written the page"
       : WIFSIGNALED(status) ? join(" was ended by signal ", WTERMSIG(status))
                             : join(" failed with exit status ", WEXITSTATUS(status)),
       "; the file may be damaged");
}

}  // namespace gpuimg
