#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cstdio>

#include "core/error.hpp"

namespace gpuimg {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const std::string &cause) {
  fail(GPUIMG_ERROR_FILE, "cannot be written: ", cause);
}

// Absolute, in case the program changes folder, and past links, which a rename would replace.
fs::path resolve(const std::string &path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  for (int links = 0; !error && links < kMostLinks; ++links) {
    std::error_code missing;
    if (!fs::is_symlink(target, missing)) {
      return target;
    }
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  fail_to_write(error ? error.message() : "its links form a loop");
}

}  // namespace

OutputFile::OutputFile(const std::string &path) : target_(resolve(path)) {
  struct stat old {};
  const bool exists = ::stat(target_.c_str(), &old) == 0;
  if (exists ? ::access(target_.c_str(), W_OK) != 0 : errno != ENOENT) {
    fail_to_write(errno_text());
  }
  if (exists && !S_ISREG(old.st_mode)) {
    fail_to_write("it is a folder, a pipe or a device; name a file");
  }
  static std::atomic<uint32_t> serial{0};
  const mode_t mode = exists ? old.st_mode & 0777 : 0666;
  do {
    temporary_ = target_.parent_path() / join(".gpuimg-", ::getpid(), "-", serial++, ".tmp");
    descriptor_.reset(::open(temporary_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  } while (descriptor_.get() < 0 && errno == EEXIST);
  if (descriptor_.get() < 0) {
    fail_to_write(errno == ENOENT ? "its folder does not exist" : errno_text());
  }
  if (exists) {
    // Each may be refused, to a user who is not the owner or by a file system without owners.
    std::ignore = ::fchown(descriptor_.get(), static_cast<uid_t>(-1), old.st_gid);
    std::ignore = ::fchmod(descriptor_.get(), mode);
    std::ignore = ::fchown(descriptor_.get(), old.st_uid, static_cast<gid_t>(-1));
  }
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) {
    ::unlink(temporary_.c_str());
  }
}

void OutputFile::write_at(int64_t offset, const void *bytes, int64_t count) {
  constexpr int64_t kLargestWrite = 1 << 30;
  for (int64_t done = 0; done < count;) {
    const ssize_t put = ::pwrite(descriptor_.get(), static_cast<const char *>(bytes) + done,
                                 std::min(count - done, kLargestWrite), offset + done);
    if (put < 0 && errno != EINTR) {
      fail_to_write(errno_text());
    }
    done += std::max<ssize_t>(put, 0);
  }
  size_ = std::max(size_, offset + count);
}

int64_t OutputFile::read_at(int64_t offset, void *target, int64_t count) const {
  const ssize_t got = ::pread(descriptor_.get(), target, count, offset);
  if (got < 0) {
    fail_to_write(errno_text());
  }
  return got;
}

void OutputFile::commit() {
  if (!descriptor_.reset() || std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    fail_to_write(errno_text());
  }
  temporary_.clear();
}

}  // namespace gpuimg
