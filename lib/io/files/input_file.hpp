#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/limits.hpp"
#include "io/files/descriptor.hpp"

namespace gpuimg {

// A regular file open for reading, or bytes in memory, with the limits on what it may ask for. Copies share
// the descriptor or the bytes. Its errors do not name it.
class InputFile {
 public:
  // Tells whether a path still leads to what it did.
  struct Version {
    int64_t size = 0;
    int64_t modified_ns = 0;
    bool operator==(const Version &) const = default;
  };

  InputFile(const std::string &path, const Limits &limits);
  InputFile(std::shared_ptr<const Descriptor> descriptor, const Limits &limits);
  InputFile(std::vector<uint8_t> bytes, const Limits &limits);

  [[nodiscard]] int64_t size() const { return version_.size; }
  [[nodiscard]] const Version &version() const { return version_; }
  [[nodiscard]] const Limits &limits() const { return limits_; }
  // -1 for bytes in memory.
  [[nodiscard]] int descriptor() const { return descriptor_ ? descriptor_->get() : -1; }

  // Returns how many bytes were read: fewer than `count` only at the end of the file.
  int64_t read_at(int64_t offset, void *target, int64_t count) const;
  // As many of `count` bytes as there are.
  [[nodiscard]] std::string read_some(int64_t offset, int64_t count) const;
  [[nodiscard]] std::vector<uint8_t> read_all() const;
  // Bytes of a page, which must all be there.
  void read_samples(int64_t offset, void *target, int64_t count) const;

  // Refuses a header that promises more bytes than this file could hold at its codec's best ratio, or more
  // pixels than the limit.
  void check_claim(double bytes, double best_ratio, int64_t width, int64_t height) const;
  // Refuses to take so many bytes for one page if that is far beyond the memory limit.
  void check_memory(int64_t bytes) const;

 private:
  std::shared_ptr<const Descriptor> descriptor_;
  std::shared_ptr<const std::vector<uint8_t>> bytes_;
  Version version_;
  Limits limits_;
};

}  // namespace gpuimg
