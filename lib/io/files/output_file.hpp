#pragma once

#include <cstdint>
#include <functional>

#include "io/files/descriptor.hpp"

namespace gpuimg {

// A hidden name that this process has not used before.
std::string temporary_name();

// A file that appears whole at commit(), or not at all. Until then it is in the same folder, without a name
// or under a hidden one. Its errors do not name it.
class OutputFile {
 public:
  // Takes the access rights and attributes of the file that it will replace: `replaced`, or else `path`.
  explicit OutputFile(const std::string &path, const std::string &replaced = {});

  [[nodiscard]] int64_t size() const { return size_; }
  void write_at(int64_t offset, const void *bytes, int64_t count);
  void append(const void *bytes, int64_t count) { write_at(size_, bytes, count); }
  void commit();

 private:
  // Removes the file, also when the constructor of OutputFile fails.
  struct HiddenPath {
    ~HiddenPath();
    std::string path;  // empty while the file has no name
  };

  void create(mode_t mode);
  // Calls `take` with hidden paths until one is not taken; false on any other failure.
  bool take_hidden_path(const std::function<bool(const char *)> &take);

  std::string target_;
  std::string folder_;
  HiddenPath hidden_;
  Descriptor descriptor_;
  int64_t size_ = 0;
};

}  // namespace gpuimg
