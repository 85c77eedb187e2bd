#pragma once

#include <cstdint>
#include <vector>

#include "core/buffer.hpp"

namespace gpuimg {

// Decodes CCITT Group 4 (T.6) straight into a bitmap's rows. It takes only streams as encoders write them,
// and libtiff decodes any other or says what is wrong with it.
class Group4Rows {
 public:
  static constexpr int32_t kWidest = 1 << 20;

  // `inverted` shows the code's white runs as black.
  Group4Rows(int64_t width, bool inverted);

  // The first bit is a byte's highest.
  void start(std::vector<uint8_t> stream);
  // `row` comes as zeros. False if the stream is unusual, damaged or at its end; it cannot go on then.
  [[nodiscard]] bool read(uint64_t *row);

 private:
  void end_changes(int32_t *end) const;

  int32_t width_;
  bool inverted_;
  std::vector<uint8_t> stream_;
  int64_t position_ = 0;  // in bits
  Buffer memory_;
  // Where the colour changes, from white on; with marks before the first and after the last.
  int32_t *above_;
  int32_t *current_;
};

}  // namespace gpuimg
