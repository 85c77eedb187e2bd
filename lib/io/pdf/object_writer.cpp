#include "io/pdf/object_writer.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <iomanip>

namespace gpuimg {
namespace {

constexpr size_t kPieceBytes = size_t{1} << 16;

void append_big_endian(std::string &bytes, int64_t value, int count) {
  for (int byte = count - 1; byte >= 0; --byte) {
    bytes += static_cast<char>(value >> (8 * byte));
  }
}

}  // namespace

void PdfObjects::update(InputFile original, const PdfIndex &index) {
  original_ = std::move(original);
  original_index_ = index;
  next_number_ = index.first_unused;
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

void PdfObjects::write_beginning() {
  constexpr int64_t kCopiedAtOnce = int64_t{1} << 20;
  if (!original_) {
    write("%PDF-1.7\n%\xE2\xE3\xCF\xD3\n");
    return;
  }
  while (size_ < original_->size()) {
    const std::string piece = original_->read_some(size_, kCopiedAtOnce);
    if (piece.empty()) {
      fail(GPUIMG_ERROR_FILE, "the file has changed since it was opened; open it again");
    }
    write(piece);
  }
}

void PdfObjects::begin_object(PdfObjectId id) {
  if (size_ == 0) {
    write_beginning();
    write(original_ ? "\n" : "");
  }
  places_.push_back({id, size_});
  write(std::to_string(id.number) + ' ' + std::to_string(id.generation) + " obj\n");
}

void PdfObjects::put(PdfObjectId id, std::string_view object) {
  begin_object(id);
  write(cipher_ ? cipher_->encrypt_strings(id, object) : object);
  write("\nendobj\n");
}

void PdfObjects::put_stream(PdfObjectId id, std::string_view entries, std::span<const uint8_t> data) {
  std::vector<uint8_t> encrypted;
  if (cipher_) {
    data = encrypted = cipher_->encrypt_stream(id, entries, data);
  }
  begin_object(id);
  write("<<");
  write(cipher_ ? cipher_->encrypt_strings(id, entries) : entries);
  write("/Length " + std::to_string(data.size()) + ">>\nstream\n");
  write({reinterpret_cast<const char *>(data.data()), data.size()});
  write("\nendstream\nendobj\n");
}

void PdfObjects::put_deflated(PdfObjectId id, std::string_view entries, std::string_view data) {
  put_stream(id, join(entries, kDeflated), deflate_bytes(data));
}

int64_t PdfObjects::add(std::string_view object) {
  const int64_t number = reserve();
  put({number}, object);
  return number;
}

int64_t PdfObjects::add_stream(std::string_view entries, std::span<const uint8_t> data) {
  const int64_t number = reserve();
  put_stream({number}, entries, data);
  return number;
}

void PdfObjects::finish_document(int64_t tree, const std::string &kids, int64_t page_count,
                                 const PdfDocumentEntries &entries) {
  put({tree}, join("<</Type/Pages/Count ", page_count, "/Kids[", kids, "]>>"));
  const int64_t catalog = add(join("<</Type/Catalog/Pages ", tree, " 0 R", entries.catalog, ">>"));
  finish(join("/Root ", catalog, " 0 R", entries.trailer));
}

// The /Encrypt dictionary and the index are never encrypted.
void PdfObjects::finish(std::string trailer_entries) {
  if (original_ && places_.empty()) {
    write_beginning();
    sink_.write(unwritten_);
    return;
  }
  const std::unique_ptr<PdfCipher> cipher = std::move(cipher_);
  if (original_) {
    trailer_entries += join("/Prev ", original_index_.offset);
  } else if (cipher) {
    trailer_entries += join("/Encrypt ", add(cipher->dictionary()), " 0 R");
  }
  put_missing_objects();
  const int64_t start = size_;
  // A table's ten digits end at 10 GB, so it is only for an update of a file that has one.
  if (original_ && !original_index_.is_stream) {
    write_index_table(trailer_entries);
  } else {
    write_index_stream(trailer_entries);
  }
  sink_.write(join(unwritten_, "startxref\n", start, "\n%%EOF\n"));
}

void PdfObjects::put_missing_objects() {
  const int64_t first = original_index_.first_unused;
  std::vector<bool> is_put(next_number_ - first);
  for (const Place &place : places_) {
    if (place.id.number >= first) {
      is_put.at(place.id.number - first) = true;
    }
  }
  for (int64_t number = first; number < next_number_; ++number) {
    if (!is_put[number - first]) {
      put({number}, "null");
    }
  }
}

// Of an object that was put twice, the later one counts.
void PdfObjects::sort_places() {
  std::sort(places_.begin(), places_.end(), [](const Place &a, const Place &b) {
    return a.id.number != b.id.number ? a.id.number < b.id.number : a.offset > b.offset;
  });
  const auto is_same = [](const Place &a, const Place &b) { return a.id.number == b.id.number; };
  places_.erase(std::unique(places_.begin(), places_.end(), is_same), places_.end());
}

void PdfObjects::write_index_table(const std::string &trailer_entries) {
  sort_places();
  write("xref\n0 1\n0000000000 65535 f \n");
  for (const Place &place : places_) {
    write(join(place.id.number, " 1\n", std::setfill('0'), std::setw(10), place.offset, ' ', std::setw(5),
               place.id.generation, " n \n"));
  }
  write(join("trailer\n<</Size ", next_number_, trailer_entries, ">>\n"));
}

void PdfObjects::write_index_stream(const std::string &trailer_entries) {
  constexpr int kOffsetBytes = 6;
  constexpr int kGenerationBytes = 2;
  const int64_t own_number = reserve();
  places_.push_back({{own_number}, size_});
  sort_places();
  std::string rows(1 + kOffsetBytes + kGenerationBytes, '\0');   // object 0 is free
  std::vector<std::pair<int64_t, int64_t>> sections = {{0, 1}};  // each a first number and a count
  for (const Place &place : places_) {
    if (place.id.number != sections.back().first + sections.back().second) {
      sections.emplace_back(place.id.number, 0);
    }
    ++sections.back().second;
    rows += '\1';
    append_big_endian(rows, place.offset, kOffsetBytes);
    append_big_endian(rows, place.id.generation, kGenerationBytes);
  }
  std::string entries =
      join("/Type/XRef/Size ", next_number_, "/W[1 ", kOffsetBytes, ' ', kGenerationBytes, "]/Index[");
  for (const auto &[first, count] : sections) {
    entries += join(' ', first, ' ', count);
  }
  put_deflated({own_number}, entries + "]" + trailer_entries, rows);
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
