#include "io/files/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstring>

namespace gpuimg {
namespace {

// Without O_NONBLOCK, opening a pipe waits for a writer.
std::shared_ptr<const Descriptor> open_for_reading(const std::string &path) {
  auto descriptor = std::make_shared<Descriptor>();
  descriptor->reset(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (descriptor->get() < 0) {
    fail(GPUIMG_ERROR_FILE, "cannot be opened: ", errno_text());
  }
  return descriptor;
}

}  // namespace

InputFile::InputFile(const std::string &path, const Limits &limits)
    : InputFile(open_for_reading(path), limits) {}

InputFile::InputFile(std::shared_ptr<const Descriptor> descriptor, const Limits &limits)
    : descriptor_(std::move(descriptor)), limits_(limits) {
  struct stat status {};
  if (::fstat(descriptor_->get(), &status) != 0) {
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

InputFile::InputFile(std::vector<uint8_t> bytes, const Limits &limits)
    : bytes_(std::make_shared<const std::vector<uint8_t>>(std::move(bytes))),
      version_{std::ssize(*bytes_)},
      limits_(limits) {}

int64_t InputFile::read_at(int64_t offset, void *target, int64_t count) const {
  if (offset < 0 || offset >= size() || count <= 0) {
    return 0;
  }
  count = std::min(count, size() - offset);
  if (bytes_) {
    std::memcpy(target, bytes_->data() + offset, count);
    return count;
  }
  constexpr int64_t kLargestRead = 1 << 30;
  int64_t done = 0;
  while (done < count) {
    const ssize_t got = ::pread(descriptor(), static_cast<char *>(target) + done,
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

std::string InputFile::read_some(int64_t offset, int64_t count) const {
  std::string bytes(std::clamp<int64_t>(count, 0, size()), '\0');
  bytes.resize(read_at(offset, bytes.data(), std::ssize(bytes)));
  return bytes;
}

std::vector<uint8_t> InputFile::read_all() const {
  check_memory(size());
  std::vector<uint8_t> bytes(size());
  bytes.resize(read_at(0, bytes.data(), std::ssize(bytes)));
  return bytes;
}

void InputFile::read_samples(int64_t offset, void *target, int64_t count) const {
  if (read_at(offset, target, count) < count) {
    fail(GPUIMG_ERROR_FORMAT, "the file ends inside the page's data; it is cut short or damaged");
  }
}

void InputFile::check_claim(double bytes, double best_ratio, int64_t width, int64_t height) const {
  constexpr double kLargestPage = 0x1p44;  // keeps byte counts far from overflow
  if (width < 1 || height < 1 || width > kMaxSide || height > kMaxSide ||
      bytes > std::min(best_ratio * static_cast<double>(size()), kLargestPage)) {
    fail(GPUIMG_ERROR_FORMAT, "the header claims ", width, " x ", height, " pixels, which ", size(),
         " bytes cannot hold; the file is cut short or damaged");
  }
  limits_.check_pixels(width, height);
}

void InputFile::check_memory(int64_t bytes) const {
  // Denoising can meet a small limit by working in blocks, but most codecs need the whole page.
  constexpr int64_t kAlwaysAllowed = int64_t{128} << 20;
  if (limits_.memory > 0 && bytes > std::max(limits_.memory, kAlwaysAllowed)) {
    fail(GPUIMG_ERROR_LIMIT, "decoding the page needs ", mebibytes(bytes), ", but the memory limit is ",
         mebibytes(limits_.memory), "; raise the limit");
  }
  if (static_cast<uint64_t>(bytes) > static_cast<uint64_t>(PTRDIFF_MAX)) {
    throw std::bad_alloc();
  }
}

}  // namespace gpuimg
