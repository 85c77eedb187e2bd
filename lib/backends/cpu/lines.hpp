#pragma once

#include "interface/backend.hpp"

namespace gpuimg::cpu {

// Runs networks over lines of text, a few lines in step on each thread.
class LineReader {
 public:
  explicit LineReader(const Host &host);
  ~LineReader();

  // As Device::read_lines.
  double read(const LineBatch &batch, Step *steps);

 private:
  struct Store;

  Host host_;
  std::unique_ptr<Store> store_;
};

}  // namespace gpuimg::cpu
