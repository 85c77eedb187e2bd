#include "io/pdf/object_writer.hpp"

#define ZLIB_CONST
#include <zlib.h>

namespace gpuimg {
namespace {

constexpr size_t kPieceBytes = size_t{1} << 16;

}  // namespace

PdfObjects::PdfObjects(const ByteTarget &target) : sink_(target) {
  write("%PDF-1.7\n%\xE2\xE3\xCF\xD3\n");
}

void PdfObjects::write(std::string_view bytes) {
  size_ += std::ssize(bytes);
  if (unwritten_.size() + bytes.size() < kPieceBytes) {
    unwritten_ += bytes;
    return;
  }
  sink_.write(unwritten_);
  unwritten_.clear();
  sink_.write(bytes);
}

int64_t PdfObjects::reserve() {
  offsets_.push_back(0);
  return std::ssize(offsets_);
}

void PdfObjects::put(int64_t number, std::string_view object) {
  offsets_.at(number - 1) = size_;
  write(join(number, " 0 obj\n", object, "\nendobj\n"));
}

void PdfObjects::put_stream(int64_t number, std::string_view entries, std::span<const uint8_t> data) {
  offsets_.at(number - 1) = size_;
  write(join(number, " 0 obj\n<<", entries, "/Length ", data.size(), ">>\nstream\n"));
  write({reinterpret_cast<const char *>(data.data()), data.size()});
  write("\nendstream\nendobj\n");
}

int64_t PdfObjects::add(std::string_view object) {
  const int64_t number = reserve();
  put(number, object);
  return number;
}

int64_t PdfObjects::add_stream(std::string_view entries, std::span<const uint8_t> data) {
  const int64_t number = reserve();
  put_stream(number, entries, data);
  return number;
}

// The places go into a stream, not a table, whose ten digits would end at 10 GB.
void PdfObjects::finish(std::string_view trailer_entries) {
  constexpr int kOffsetBytes = 6;
  for (int64_t number = 1; number <= std::ssize(offsets_); ++number) {
    if (offsets_[number - 1] == 0) {
      put(number, "null");
    }
  }
  const int64_t index = reserve();
  const int64_t start = offsets_.back() = size_;
  std::string rows(1 + kOffsetBytes + 1, '\0');  // object 0 is free
  for (const int64_t offset : offsets_) {
    rows += '\1';
    for (int byte = kOffsetBytes - 1; byte >= 0; --byte) {
      rows += static_cast<char>(offset >> (8 * byte));
    }
    rows += '\0';
  }
  put_stream(index,
             join("/Type/XRef/Size ", index + 1, "/W[1 ", kOffsetBytes, " 1]", trailer_entries, kDeflated),
             deflate_bytes(rows));
  sink_.write(join(unwritten_, "startxref\n", start, "\n%%EOF\n"));
}

std::vector<uint8_t> deflate_bytes(std::string_view bytes, bool only_runs) {
  constexpr int kMemoryLevel = 8;
  constexpr size_t kLargestInput = size_t{1} << 30;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, kMemoryLevel,
                   only_runs ? Z_RLE : Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream *)> owner(&stream, deflateEnd);
  std::vector<uint8_t> packed;
  for (int status = Z_OK; status != Z_STREAM_END;) {
    const size_t offered = std::min(bytes.size(), kLargestInput);
    packed.resize(packed.size() + kPieceBytes);
    stream.next_in = reinterpret_cast<const Bytef *>(bytes.data());
    stream.avail_in = static_cast<uInt>(offered);
    stream.next_out = packed.data() + packed.size() - kPieceBytes;
    stream.avail_out = kPieceBytes;
    status = deflate(&stream, offered == bytes.size() ? Z_FINISH : Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      fail(GPUIMG_ERROR_INTERNAL, "zlib failed with status ", status);
    }
    bytes.remove_prefix(offered - stream.avail_in);
    packed.resize(packed.size() - stream.avail_out);
  }
  return packed;
}

}  // namespace gpuimg
