#include "output.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "interrupt.hpp"
#include "library.hpp"

namespace cli {

namespace fs = std::filesystem;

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
    file_ = std::fopen(path.c_str(), "a");
    check(file_ != nullptr);
    return;
  }
  check(access(path.c_str(), W_OK) == 0 || errno == ENOENT);
  target_ = fs::exists(old) ? fs::canonical(path) : fs::path(path);
  int serial = 0;
  do {
    temporary_ = target_.parent_path() /
                 (".gpuimg-" + std::to_string(getpid()) + "-out" + std::to_string(serial++) + ".tmp");
    file_ = std::fopen(temporary_.c_str(), "wx");
  } while (file_ == nullptr && errno == EEXIST);
  check(file_ != nullptr);
  if (fs::exists(old)) {
    fs::permissions(temporary_, old.permissions() & fs::perms::all, ignored);
  }
}

Output::~Output() {
  if (file_ != nullptr && file_ != stdout) {
    std::fclose(file_);
  }
  if (!temporary_.empty()) {
    std::remove(temporary_.c_str());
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

// Not through the stream's buffer, whose rest would block the exit after an interrupt.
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
  if (!temporary_.empty()) {
    // Else a crash of the system could leave the name without the bytes. Some file systems cannot do it.
    check(fsync(descriptor()) == 0 || errno == EINVAL || errno == ENOTSUP);
    check(std::fclose(std::exchange(file_, nullptr)) == 0 &&
          std::rename(temporary_.c_str(), target_.c_str()) == 0);
    temporary_.clear();
  }
}

}  // namespace cli
