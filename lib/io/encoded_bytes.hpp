#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/files/input_file.hpp"
#include "io/files/output_file.hpp"

namespace gpuimg {

// What an encoder writes to: a file that appears at commit(), or memory.
class EncodedBytes {
 public:
  EncodedBytes() = default;  // in memory
  // The arguments are OutputFile's.
  EncodedBytes(const std::string &path, const std::string &replaced)
      : file_(std::make_unique<OutputFile>(path, replaced)) {}

  [[nodiscard]] int64_t size() const { return file_ ? file_->size() : std::ssize(memory_); }
  // Empty for a file.
  [[nodiscard]] std::string_view memory() const { return memory_; }

  void write_at(int64_t offset, const void *bytes, int64_t count) {
    if (file_) {
      file_->write_at(offset, bytes, count);
      return;
    }
    memory_.resize(std::max<size_t>(memory_.size(), offset));
    memory_.replace(offset, count, static_cast<const char *>(bytes), count);
  }
  void append(const void *bytes, int64_t count) { write_at(size(), bytes, count); }
  void append(std::string_view bytes) { append(bytes.data(), std::ssize(bytes)); }

  // Writes a part of another file at `offset`.
  void copy_at(int64_t offset, const InputFile &from, const Extent &part) {
    constexpr int64_t kChunkBytes = 1 << 20;
    std::string chunk;
    for (int64_t at = part.begin; at < part.end; at += kChunkBytes) {
      chunk.resize(std::min(kChunkBytes, part.end - at));
      from.read_samples(at, chunk.data(), std::ssize(chunk));
      write_at(offset + at - part.begin, chunk.data(), std::ssize(chunk));
    }
  }

  void commit() {
    if (file_) {
      file_->commit();
    }
  }

 private:
  std::unique_ptr<OutputFile> file_;
  std::string memory_;
};

}  // namespace gpuimg
