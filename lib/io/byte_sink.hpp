#pragma once

#include <string_view>

#include "documents/page_writer.hpp"

namespace gpuimg {

class OutputFile;

// An output's bytes on their way to its file or its callback.
class ByteSink {
 public:
  explicit ByteSink(OutputRequest request);
  ~ByteSink();

  void write(std::string_view bytes);
  void commit();

 private:
  OutputRequest request_;
  std::unique_ptr<OutputFile> file_;
};

}  // namespace gpuimg
