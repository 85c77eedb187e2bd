#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/descriptor.hpp"

namespace gpuimg {

// A regular file, open for reading. Its errors do not name it.
class InputFile {
 public:
  // Tells whether a path still leads to what it did.
  struct Version {
    int64_t size = 0;
    int64_t modified_ns = 0;
    bool operator==(const Version &) const = default;
  };

  explicit InputFile(const std::string &path);

  [[nodiscard]] int64_t size() const { return version_.size; }
  [[nodiscard]] const Version &version() const { return version_; }

  // Returns how many bytes were read: fewer than `count` only at the end of the file.
  int64_t read_at(int64_t offset, void *target, int64_t count) const;
  [[nodiscard]] std::vector<uint8_t> read_all() const;

  // Refuses a header that promises more bytes than this file could hold at its codec's best ratio.
  void check_claim(double bytes, double best_ratio, int64_t width, int64_t height) const;

 private:
  Descriptor descriptor_;
  Version version_;
};

}  // namespace gpuimg
