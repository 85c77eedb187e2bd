#pragma once

#include <cstdint>

#include "core/workers.hpp"
#include "io/files/descriptor.hpp"

namespace gpuimg {

// A hidden name that this process has not used before.
std::string temporary_name();

// A file that is written beside its place, without a name or under a hidden one, and gets there at commit()
// or never. Its errors do not name it.
class OutputFile {
 public:
  // Takes the permissions of the file that it will replace in the end: `replaced`, or else `path`.
  explicit OutputFile(const std::string &path, const std::string &replaced = {});
  ~OutputFile();

  [[nodiscard]] int64_t size() const { return size_; }
  void write_at(int64_t offset, const void *bytes, int64_t count);
  void append(const void *bytes, int64_t count) { write_at(size_, bytes, count); }
  // For many bytes.
  void append(const void *bytes, int64_t count, Workers &workers);
  void commit();

 private:
  void create(mode_t mode);
  // Calls `take` with hidden paths until one is not taken; false on any other failure.
  bool take_hidden_path(const std::function<bool(const char *)> &take);

  std::string target_;
  std::string folder_;
  std::string temporary_;  // empty while the file has no name
  Descriptor descriptor_;
  int64_t size_ = 0;
};

}  // namespace gpuimg
