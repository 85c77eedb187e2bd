#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "gpuimg.h"

namespace gpuimg {

class OutputFile;

// Where bytes go: to a file, or to the caller's function.
struct ByteTarget {
  std::string path;  // empty for `write`
  gpuimg_write_callback write = nullptr;
  void *user_data = nullptr;
};

// Writes to a ByteTarget. A file appears only at commit().
class ByteSink {
 public:
  explicit ByteSink(ByteTarget target);
  ~ByteSink();

  void write(std::string_view bytes);
  void commit();

 private:
  ByteTarget target_;
  std::unique_ptr<OutputFile> file_;
};

}  // namespace gpuimg
