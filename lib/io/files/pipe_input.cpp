#include "io/files/pipe_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <cstdlib>

namespace gpuimg {
namespace {

[[noreturn]] void fail_to_read() {
  if (errno == EINTR) {
    fail(GPUIMG_ERROR_CANCELLED, "reading was interrupted");
  }
  fail(GPUIMG_ERROR_FILE, "cannot be read: ", errno_text());
}

// Leaves `chunk` short only at the end.
void fill(const Descriptor &pipe, std::string &chunk) {
  size_t held = 0;
  while (held < chunk.size()) {
    const ssize_t got = ::read(pipe.get(), chunk.data() + held, chunk.size() - held);
    if (got == 0) {
      break;
    }
    pollfd wanted{pipe.get(), POLLIN, 0};
    if (got < 0 && (errno != EAGAIN || (::poll(&wanted, 1, -1) < 0))) {
      fail_to_read();
    }
    held += std::max<ssize_t>(got, 0);
  }
  chunk.resize(held);
}

class TemporaryCopy {
 public:
  TemporaryCopy() {
    const char *variable = std::getenv("TMPDIR");
    folder_ = variable != nullptr && *variable == '/' ? variable : "/tmp";
    std::string name = folder_ + "/gpuimg-XXXXXX";
    descriptor_->reset(::mkostemp(name.data(), O_CLOEXEC));
    check(descriptor_->get() >= 0 && ::unlink(name.c_str()) == 0);
  }

  void append(std::string_view bytes) {
    check(write_fully(*descriptor_, size_, bytes.data(), std::ssize(bytes)));
    size_ += std::ssize(bytes);
  }

  [[nodiscard]] const std::shared_ptr<Descriptor> &descriptor() const { return descriptor_; }

 private:
  void check(bool succeeded) const {
    if (!succeeded) {
      fail(GPUIMG_ERROR_FILE, "cannot be kept in ", folder_, ": ", errno_text(),
           "; name another folder in TMPDIR");
    }
  }

  std::string folder_;
  std::shared_ptr<Descriptor> descriptor_ = std::make_shared<Descriptor>();
  int64_t size_ = 0;
};

}  // namespace

InputFile read_pipe(const std::string &path, const Limits &limits,
                    const std::function<bool(std::string_view)> &is_wanted) {
  const auto pipe = std::make_shared<Descriptor>();
  pipe->reset(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                          : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (pipe->get() < 0 || ::fstat(pipe->get(), &status) != 0) {
    fail_to_read();
  }
  if (::isatty(pipe->get()) != 0) {
    fail(GPUIMG_ERROR_ARGUMENT, "is a terminal; pipe an image in, or name a file");
  }
  if (S_ISREG(status.st_mode) && ::lseek(pipe->get(), 0, SEEK_CUR) == 0) {
    return {pipe, limits};
  }
  constexpr size_t kChunkBytes = 1 << 16;
  TemporaryCopy copy;
  std::string chunk(kChunkBytes, '\0');
  fill(*pipe, chunk);
  copy.append(chunk);
  for (const bool goes_on = is_wanted(chunk); goes_on && chunk.size() == kChunkBytes;) {
    fill(*pipe, chunk);
    copy.append(chunk);
  }
  return {copy.descriptor(), limits};
}

}  // namespace gpuimg
