#include "output.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include "interrupt.hpp"
#include "library.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kUsualMode = 0666;

// Leads to an open file, even one without a name.
std::string path_of(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

}  // namespace

Output::Output(const std::string &path) : name_(path) {
  if (path == "/dev/stdout") {
    name_ = "standard output";
    return;  // opened again, it would have a position of its own
  }
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  // /dev/stderr and /dev/fd/N can lead to a regular file, which the shell holds open.
  if (path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
      (fs::exists(old) && !fs::is_regular_file(old))) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    check(descriptor_ >= 0);
    return;
  }
  check(access(path.c_str(), W_OK) == 0 || errno == ENOENT);
  // Past links, which a rename would replace. A loop of them has been refused by now.
  for (target_ = fs::absolute(path); fs::is_symlink(target_, ignored);) {
    target_ = target_.parent_path() / fs::read_symlink(target_);
  }
  create();
  if (fs::exists(old)) {
    fchmod(descriptor_, static_cast<mode_t>(old.permissions() & fs::perms::all));
  }
}

Output::~Output() {
  if (descriptor_ > STDERR_FILENO) {
    close(descriptor_);
  }
  if (!temporary_.empty()) {
    unlink(temporary_.c_str());
  }
}

// A file without a name goes with a process that is killed.
void Output::create() {
#ifdef O_TMPFILE
  descriptor_ = open(target_.parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, kUsualMode);
  if (descriptor_ >= 0) {
    if (access(path_of(descriptor_).c_str(), F_OK) == 0) {
      return;
    }
    close(descriptor_);
  }
#endif
  take_hidden_path([&](const char *path) {
    descriptor_ = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kUsualMode);
    return descriptor_ >= 0;
  });
}

// Nothing to do if it has one.
void Output::take_hidden_path(const std::function<bool(const char *)> &take) {
  for (int serial = 0; temporary_.empty(); ++serial) {
    fs::path path = target_.parent_path() /
                    (".gpuimg-" + std::to_string(getpid()) + "-out" + std::to_string(serial) + ".tmp");
    if (take(path.c_str())) {
      temporary_ = std::move(path);
    } else {
      check(errno == EEXIST);
    }
  }
}

void Output::check(bool succeeded) const {
  if (!succeeded) {
    const std::string cause = errno == ENOENT  ? "its folder does not exist"
                              : errno == EPIPE ? "the program that reads it has closed the pipe"
                                               : std::generic_category().message(errno);
    throw Failure(GPUIMG_ERROR_FILE, name_ + ": cannot be written: " + cause);
  }
}

// Not through a stream's buffer, whose rest would block the exit after an interrupt.
void Output::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor(), bytes.data(), bytes.size());
    if (count < 0) {
      check(may_try_again(descriptor(), POLLOUT));
      continue;
    }
    bytes.remove_prefix(static_cast<size_t>(count));
    if (!bytes.empty()) {
      stop_if_interrupted();
    }
  }
}

void Output::commit() {
  if (target_.empty()) {
    return;
  }
  // Else a crash of the system could leave the name without the bytes. Some file systems cannot do it.
  check(fsync(descriptor_) == 0 || errno == EINVAL || errno == ENOTSUP);
  const std::string nameless = path_of(descriptor_);
  take_hidden_path([&](const char *path) {
    return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
  });
  check(close(std::exchange(descriptor_, -1)) == 0 && std::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
}

void hold_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) {
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
}

}  // namespace cli
