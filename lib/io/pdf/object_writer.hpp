#pragma once

#include "interface/pdf_file.hpp"
#include "io/byte_sink.hpp"

namespace gpuimg {

// A PDF file that is written from front to back, so that only its objects' places are remembered.
class PdfObjects : public PdfTarget {
 public:
  explicit PdfObjects(const ByteTarget &target);

  int64_t reserve() override;
  void put(int64_t number, std::string_view object) override;
  void put_stream(int64_t number, std::string_view entries, std::span<const uint8_t> data) override;

  // These give the new object's number.
  int64_t add(std::string_view object);
  int64_t add_stream(std::string_view entries, std::span<const uint8_t> data);

  // Objects that were reserved and never put are null.
  void finish(std::string_view trailer_entries);
  void commit() { sink_.commit(); }

 private:
  void write(std::string_view bytes);

  ByteSink sink_;
  std::string unwritten_;
  int64_t size_ = 0;
  std::vector<int64_t> offsets_;  // of objects 1 and up; 0 until they are put
};

constexpr const char *kDeflated = "/Filter/FlateDecode";

// For a stream with kDeflated. `only_runs` is much faster, and as good on the differences between pixels.
std::vector<uint8_t> deflate_bytes(std::string_view bytes, bool only_runs = false);

}  // namespace gpuimg
