#include "io/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "core/view.hpp"

namespace gpuimg {

// Without O_NONBLOCK, opening a pipe waits for a writer.
InputFile::InputFile(const std::string &path)
    : descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status {};
  if (descriptor_.get() < 0 || ::fstat(descriptor_.get(), &status) != 0) {
    fail(GPUIMG_ERROR_FILE, "cannot be opened: ", errno_text());
  }
  if (!S_ISREG(status.st_mode)) {
    fail(GPUIMG_ERROR_FILE, S_ISDIR(status.st_mode) ? "is a folder; name the files in it"
                                                    : "is a pipe or a device; save it as a file first");
  }
#ifdef __APPLE__
  const timespec modified = status.st_mtimespec;
#else
  const timespec modified = status.st_mtim;
#endif
  constexpr uint64_t kSecond = 1'000'000'000;
  version_ = {status.st_size, static_cast<int64_t>(modified.tv_sec * kSecond + modified.tv_nsec)};
}

int64_t InputFile::read_at(int64_t offset, void *target, int64_t count) const {
  constexpr int64_t kLargestRead = 1 << 30;
  int64_t done = 0;
  while (done < count && offset < size() - done) {
    const ssize_t got = ::pread(descriptor_.get(), static_cast<char *>(target) + done,
                                std::min(count - done, kLargestRead), offset + done);
    if (got == 0) {
      break;
    }
    if (got < 0 && errno != EINTR) {
      fail(GPUIMG_ERROR_FILE, "cannot be read: ", errno_text());
    }
    done += std::max<ssize_t>(got, 0);
  }
  return done;
}

std::vector<uint8_t> InputFile::read_all() const {
  std::vector<uint8_t> bytes(size());
  bytes.resize(read_at(0, bytes.data(), std::ssize(bytes)));
  return bytes;
}

void InputFile::check_claim(double bytes, double best_ratio, int64_t width, int64_t height) const {
  constexpr double kLargestPage = 0x1p44;  // keeps byte counts far from overflow
  if (width < 1 || height < 1 || width > kMaxSide || height > kMaxSide ||
      bytes > std::min(best_ratio * static_cast<double>(size()), kLargestPage)) {
    fail(GPUIMG_ERROR_FORMAT, "the header claims ", width, " x ", height, " pixels, which ", size(),
         " bytes cannot hold; the file is cut short or damaged");
  }
}

}  // namespace gpuimg
