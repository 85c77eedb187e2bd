#include "output.hpp"

#include <fcntl.h>
#include <poll.h>

#include <filesystem>

#include "core/error.hpp"
#include "interrupt.hpp"
#include "io/files/output_file.hpp"
#include "library.hpp"

namespace cli {
namespace {

// /dev/stderr and /dev/fd/N count even if they lead to a regular file, since the shell holds that open.
bool is_stream(const std::string &path) {
  std::error_code ignored;
  return path == "/dev/stderr" || path.starts_with("/dev/fd/") || std::filesystem::is_other(path, ignored);
}

}  // namespace

bool is_standard_output(const std::string &path) {
  return path == "-" || path == "/dev/stdout";
}

Output::Output(const std::string &path) : name_(path) {
  if (is_standard_output(path)) {
    name_ = "standard output";
    stream_ = STDOUT_FILENO;  // opened again, it would have a position of its own
  } else if (is_stream(path)) {
    stream_ = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    check_stream(stream_ >= 0);
  } else {
    on_file([&] { file_ = std::make_unique<gpuimg::OutputFile>(path); });
  }
}

Output::~Output() {
  if (stream_ > STDERR_FILENO) {
    close(stream_);
  }
}

void Output::check_stream(bool succeeded) const {
  if (!succeeded) {
    const std::string cause =
        errno == EPIPE ? "the program that reads it has closed the pipe" : gpuimg::errno_text();
    throw Failure(GPUIMG_ERROR_FILE, name_ + ": cannot be written: " + cause);
  }
}

void Output::on_file(const std::function<void()> &step) const {
  try {
    step();
  } catch (...) {
    const gpuimg::Failure failure = gpuimg::current_failure();
    throw Failure(failure.status, name_ + ": " + failure.message);
  }
}

// Unbuffered: after an interrupt, flushing a buffer to a full pipe would block the exit.
void Output::write(std::string_view bytes) {
  if (file_) {
    on_file([&] { file_->append(bytes.data(), std::ssize(bytes)); });
    return;
  }
  while (!bytes.empty()) {
    const ssize_t count = ::write(stream_, bytes.data(), bytes.size());
    if (count < 0) {
      check_stream(may_try_again(stream_, POLLOUT));
      continue;
    }
    bytes.remove_prefix(static_cast<size_t>(count));
    if (!bytes.empty()) {
      stop_if_interrupted();
    }
  }
}

void Output::commit() {
  if (file_) {
    on_file([&] { file_->commit(); });
  }
}

void hold_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) {
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
}

}  // namespace cli
