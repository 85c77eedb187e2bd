#pragma once

#include <cstdint>
#include <filesystem>

#include "io/descriptor.hpp"

namespace gpuimg {

// A file that is written under a hidden name beside its place, and gets there at commit() or never.
// Its errors do not name it.
class OutputFile {
 public:
  explicit OutputFile(const std::string &path);
  ~OutputFile();

  [[nodiscard]] int64_t size() const { return size_; }
  void write_at(int64_t offset, const void *bytes, int64_t count);
  void append(const void *bytes, int64_t count) { write_at(size_, bytes, count); }
  int64_t read_at(int64_t offset, void *target, int64_t count) const;
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  Descriptor descriptor_;
  int64_t size_ = 0;
};

}  // namespace gpuimg
