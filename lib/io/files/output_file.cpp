#include "io/files/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <atomic>
#include <cstdio>
#include <filesystem>

#include "core/error.hpp"
#include "io/files/file_access.hpp"

namespace gpuimg {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const std::string &cause) {
  fail(GPUIMG_ERROR_FILE, "cannot be written: ", cause);
}

void check_written(bool succeeded) {
  if (!succeeded) {
    fail_to_write(errno == ENOENT ? "its folder does not exist" : errno_text());
  }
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

// A path to an open file, even if the file has no name.
std::string path_of(const Descriptor &file) {
  return join("/proc/self/fd/", file.get());
}

}  // namespace

std::string temporary_name() {
  static std::atomic<uint32_t> serial{0};
  return join(".gpuimg-", ::getpid(), "-", serial++, ".tmp");
}

OutputFile::OutputFile(const std::string &path, const std::string &replaced)
    : target_(resolve(path).string()), folder_(fs::path(target_).parent_path().string()) {
  struct stat old {};
  const char *old_path = (replaced.empty() ? target_ : replaced).c_str();
  const bool exists = ::stat(old_path, &old) == 0;
  check_written(exists ? ::access(old_path, W_OK) == 0 : errno == ENOENT);
  if (exists && !S_ISREG(old.st_mode)) {
    fail_to_write("it is a folder, a pipe or a device; name a file");
  }
  create(exists ? S_IRUSR | S_IWUSR : 0666);
  if (exists && !copy_access(old_path, old, descriptor_)) {
    fail_to_write("the permissions and attributes of the old file cannot be kept: " + errno_text());
  }
}

OutputFile::HiddenPath::~HiddenPath() {
  if (!path.empty()) {
    ::unlink(path.c_str());
  }
}

bool OutputFile::take_hidden_path(const std::function<bool(const char *)> &take) {
  std::string path;
  do {
    path = folder_ + "/" + temporary_name();
    if (take(path.c_str())) {
      hidden_.path = std::move(path);
      return true;
    }
  } while (errno == EEXIST);
  return false;
}

// A file without a name leaves nothing behind if the process is killed.
void OutputFile::create(mode_t mode) {
#ifdef O_TMPFILE
  descriptor_.reset(::open(folder_.c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, mode));
  if (descriptor_.get() >= 0 && ::access(path_of(descriptor_).c_str(), F_OK) == 0) {
    return;
  }
  descriptor_.reset();
#endif
  check_written(take_hidden_path([&](const char *path) {
    descriptor_.reset(::open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    return descriptor_.get() >= 0;
  }));
}

void OutputFile::write_at(int64_t offset, const void *bytes, int64_t count) {
  check_written(write_fully(descriptor_, offset, bytes, count));
#ifdef __linux__
  // Starts writing to the disk now, so that the fsync in commit() is short.
  constexpr int64_t kStride = int64_t{8} << 20;
  if (const int64_t end = (offset + count) / kStride * kStride; end > size_) {
    ::sync_file_range(descriptor_.get(), 0, end, SYNC_FILE_RANGE_WRITE);
  }
#endif
  size_ = std::max(size_, offset + count);
}

void OutputFile::commit() {
  // Without fsync, a crash of the system could leave an empty file. Some file systems lack it.
  check_written(::fsync(descriptor_.get()) == 0 || errno == EINVAL || errno == ENOTSUP);
  if (hidden_.path.empty()) {
    const std::string nameless = path_of(descriptor_);
    check_written(take_hidden_path([&](const char *path) {
      return ::linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    }));
  }
  check_written(descriptor_.reset() && std::rename(hidden_.path.c_str(), target_.c_str()) == 0);
  hidden_.path.clear();
}

}  // namespace gpuimg
