#include "io/formats/tiff/directory.hpp"

#include <array>

#include "core/byte_order.hpp"
#include "io/format.hpp"

namespace gpuimg {

int tiff_type_size(uint64_t type) {
  constexpr std::array kSizes = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
  return type < kSizes.size() ? kSizes[type] : 0;
}

std::string stored_number(uint64_t value, int size, bool is_big_endian) {
  std::string bytes(size, '\0');
  for (int i = 0; i < size; ++i) {
    bytes[is_big_endian ? size - 1 - i : i] = static_cast<char>(value >> 8 * i);
  }
  return bytes;
}

std::optional<TiffDirectory> TiffDirectory::first(const InputFile &file) {
  std::optional<TiffDirectory> directory;
  unless_damaged([&] { directory.emplace(file); });
  return directory;
}

std::optional<TiffDirectory> TiffDirectory::at(const InputFile &file, uint64_t offset) {
  std::optional<TiffDirectory> directory;
  if (offset != 0) {
    unless_damaged([&] { directory.emplace(file, offset); });
  }
  return directory;
}

TiffDirectory::TiffDirectory(const InputFile &file, uint64_t offset) : file_(file) {
  constexpr uint64_t kBigTiff = 43;
  const std::string header = file.read_some(0, 16);
  is_big_endian_ = header.starts_with('M');
  word_ = number_at(header, 2, 2, is_big_endian_) == kBigTiff ? 8 : 4;
  read(offset != 0 ? offset : number_at(header, word_, word_, is_big_endian_));
}

void TiffDirectory::read(uint64_t offset) {
  constexpr uint64_t kMostTags = 4096;
  const int count_bytes = word_ == 8 ? 8 : 2;
  const auto start = static_cast<int64_t>(std::min<uint64_t>(offset, file_.size()));
  const std::string counter = file_.read_some(start, count_bytes);
  const uint64_t count = number_at(counter, 0, count_bytes, is_big_endian_);
  const auto size = static_cast<int64_t>(std::min(count, kMostTags)) * (4 + 2 * word_);
  entries_ = file_.read_some(start + count_bytes, size + word_);
  if (std::ssize(counter) < count_bytes || std::ssize(entries_) < size) {
    fail(GPUIMG_ERROR_FORMAT, "the file ends before the page's tags do; it is cut short or damaged");
  }
  if (offset == 0 || count == 0 || count > kMostTags) {
    fail(GPUIMG_ERROR_FORMAT, "the TIFF data is damaged: the page's tags are not where they should be");
  }
  offset_ = offset;
  next_ = number_at(entries_, size, word_, is_big_endian_);
  entries_.resize(size);
}

std::string_view TiffDirectory::entry(uint16_t tag) const {
  const size_t size = 4 + 2 * word_;
  for (size_t at = 0; at < entries_.size(); at += size) {
    if (number_at(entries_, at, 2, is_big_endian_) == tag) {
      return std::string_view(entries_).substr(at, size);
    }
  }
  return {};
}

// The first `most` of them.
std::string TiffDirectory::values(std::string_view entry, uint64_t most) const {
  constexpr uint64_t kMostBytes = kMostTiffTagBytes;
  const int size = tiff_type_size(number_at(entry, 2, 2, is_big_endian_));
  const uint64_t count = std::min(number_at(entry, 4, word_, is_big_endian_), kMostBytes + 1);
  const uint64_t wanted = std::min(count, most) * size;
  if (wanted == 0 || wanted > kMostBytes) {
    return {};
  }
  if (count * size <= static_cast<uint64_t>(word_)) {
    return std::string(entry.substr(4 + word_, wanted));
  }
  const uint64_t place = number_at(entry, 4 + word_, word_, is_big_endian_);
  std::string stored = file_.read_some(static_cast<int64_t>(place), static_cast<int64_t>(wanted));
  stored.resize(stored.size() == wanted ? wanted : 0);
  return stored;
}

double TiffDirectory::number(uint16_t tag, double absent) const {
  const std::string_view found = entry(tag);
  const std::string value = values(found, 1);
  const auto part = [&](int offset, size_t size) {
    return static_cast<double>(number_at(value, offset, static_cast<int>(size), is_big_endian_));
  };
  if (number_at(found, 2, 2, is_big_endian_) == kTiffRational) {
    return part(4, 4) > 0 ? part(0, 4) / part(4, 4) : absent;
  }
  return value.empty() ? absent : part(0, value.size());
}

std::vector<uint64_t> TiffDirectory::numbers(uint16_t tag) const {
  const std::string_view found = entry(tag);
  const std::string stored = values(found, UINT64_MAX);
  const int size = tiff_type_size(number_at(found, 2, 2, is_big_endian_));
  std::vector<uint64_t> all;
  for (size_t at = 0; at < stored.size(); at += size) {
    all.push_back(number_at(stored, at, size, is_big_endian_));
  }
  return all;
}

Extent TiffDirectory::extent() const {
  const auto begin = static_cast<int64_t>(offset_);
  return {begin, begin + (is_big() ? 8 : 2) + stored_bytes() + word_};
}

std::vector<TiffEntry> TiffDirectory::entries() const {
  const auto file_size = static_cast<uint64_t>(file_.size());
  const uint64_t first = offset_ + (is_big() ? 8 : 2);
  std::vector<TiffEntry> all;
  for (size_t at = 0; at < entries_.size(); at += 4 + 2 * word_) {
    const auto field = [&](int offset, int size) {
      return number_at(entries_, at + offset, size, is_big_endian_);
    };
    const int size = tiff_type_size(field(2, 2));
    const uint64_t bytes = std::min(field(4, word_), file_size + 1) * size;
    const uint64_t place =
        bytes <= static_cast<uint64_t>(word_) ? first + at + 4 + word_ : field(4 + word_, word_);
    if (size > 0 && place <= file_size && bytes <= file_size - place) {
      all.push_back({static_cast<uint16_t>(field(0, 2)), static_cast<uint16_t>(field(2, 2)),
                     static_cast<int64_t>(place), static_cast<int64_t>(bytes)});
    }
  }
  return all;
}

std::string TiffDirectory::bytes(uint16_t tag) const {
  return values(entry(tag), UINT64_MAX);
}

std::string TiffDirectory::text(uint16_t tag) const {
  std::string stored = bytes(tag);
  stored.resize(std::min(stored.find('\0'), stored.size()));
  return stored;
}

}  // namespace gpuimg
