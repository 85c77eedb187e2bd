// Linux lets one thread at a time write to a file, which limits a file in RAM to what one core can allocate
// and copy. Page faults take no such lock. So while one thread writes, the others copy through a mapping.
#include "io/files/parallel_write.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#ifdef MADV_POPULATE_WRITE
#include <linux/magic.h>
#include <sys/vfs.h>
#endif

#include <atomic>
#include <cstring>
#include <mutex>

#include "core/view.hpp"

namespace gpuimg {

#ifdef MADV_POPULATE_WRITE
namespace {

constexpr int64_t kPartBytes = 1 << 20;  // a multiple of any page size
constexpr int64_t kMostMappedBytes = 256 << 20;

// Only there is a page that has been populated sure not to raise SIGBUS.
bool is_in_ram(const Descriptor &file) {
  struct statfs system {};
  return ::fstatfs(file.get(), &system) == 0 && system.f_type == TMPFS_MAGIC;
}

class Mapping {
 public:
  Mapping(const Descriptor &file, int64_t begin, int64_t end)
      : begin_(begin),
        size_(end - begin),
        memory_(::mmap(nullptr, size_, PROT_WRITE | PROT_READ, MAP_SHARED, file.get(), begin)) {}
  Mapping(const Mapping &) = delete;
  Mapping &operator=(const Mapping &) = delete;
  ~Mapping() {
    if (memory_ != MAP_FAILED) {
      ::munmap(memory_, size_);
    }
  }

  // Within one part. False if the system cannot, also for want of space; a write will then say why.
  [[nodiscard]] bool copy(int64_t offset, const char *bytes, int64_t count) const {
    if (memory_ == MAP_FAILED) {
      return false;
    }
    const int64_t lead = offset % kPartBytes;
    char *const part = static_cast<char *>(memory_) + (offset - lead - begin_);
    if (::madvise(part, lead + count, MADV_POPULATE_WRITE) != 0) {
      return false;
    }
    std::memcpy(part + lead, bytes, count);
    ::madvise(part, lead + count,
              MADV_DONTNEED);  // the file keeps the pages; munmap would drop them serially
    return true;
  }

 private:
  int64_t begin_;
  size_t size_;
  void *memory_;
};

bool write_to_ram(const Descriptor &file, int64_t offset, const char *bytes, int64_t count,
                  Workers &workers) {
  const int64_t begin = offset - offset % kPartBytes;
  const int64_t end = offset + count;
  if (::ftruncate(file.get(), end) != 0) {
    return false;
  }
  const Mapping mapping(file, begin, end);
  std::mutex writing;
  std::atomic<int> error{0};
  workers.for_each(divide_up(end - begin, kPartBytes), [&](int64_t part) {
    const int64_t from = std::max(begin + part * kPartBytes, offset);
    const int64_t size = std::min(begin + (part + 1) * kPartBytes, end) - from;
    const char *source = bytes + (from - offset);
    const std::unique_lock turn(writing, std::try_to_lock);
    if ((turn || !mapping.copy(from, source, size)) && !write_fully(file, from, source, size)) {
      error = errno;
    }
  });
  errno = error;
  return error == 0;
}

}  // namespace

bool write_in_parallel(const Descriptor &file, int64_t offset, const void *bytes, int64_t count,
                       Workers &workers) {
  if (count < 2 * kPartBytes) {
    return write_fully(file, offset, bytes, count);
  }
  if (workers.count() == 1 || !is_in_ram(file)) {
    const bool succeeded = write_fully(file, offset, bytes, count);
    if (succeeded) {
      ::sync_file_range(file.get(), offset, count, SYNC_FILE_RANGE_WRITE);  // so that fsync finds little left
    }
    return succeeded;
  }
  for (int64_t done = 0; done < count; done += kMostMappedBytes) {
    if (!write_to_ram(file, offset + done, static_cast<const char *>(bytes) + done,
                      std::min(count - done, kMostMappedBytes), workers)) {
      return false;
    }
  }
  return true;
}
#else
bool write_in_parallel(const Descriptor &file, int64_t offset, const void *bytes, int64_t count,
                       Workers & /*workers*/) {
  return write_fully(file, offset, bytes, count);
}
#endif

}  // namespace gpuimg
