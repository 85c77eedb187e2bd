#pragma once

#include <cstdio>

#include "core/image.hpp"
#include "denoise/parts.hpp"

namespace gpuimg::vsnr {

// Where the cores of blocks wait until whole rows are ready: in memory, or in a temporary file without a
// name.
class Canvas {
 public:
  // On the caller's own samples.
  explicit Canvas(const View &view) : view_(view) {}
  Canvas(const View &shape, int64_t most_bytes_in_memory);

  // `part` may have any type.
  void write(const Point &first, const View &part);
  // Whole rows of one slice. They last until the next call.
  View rows(int64_t z, int64_t first, int64_t count);

 private:
  struct Close {
    void operator()(std::FILE *file) const { (void)std::fclose(file); }
  };

  void seek(int64_t x, int64_t y, int64_t z);
  void check(bool succeeded) const;

  View view_;
  Image memory_;
  std::string folder_;
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace gpuimg::vsnr
