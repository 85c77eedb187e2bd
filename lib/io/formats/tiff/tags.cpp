#include "io/formats/tiff/tags.hpp"

#include <tiff.h>

#include "core/byte_order.hpp"

namespace gpuimg {
namespace {

constexpr int kDeepest = 2;  // a page points to Exif's directory, and that to the interoperability one

// The nearest fraction of 32-bit terms, by continued fractions.
std::vector<uint32_t> to_rational(double value) {
  value = std::clamp(value, 1.0 / UINT32_MAX, 1.0 * UINT32_MAX);
  std::pair<double, double> before{1, 0};
  std::pair<double, double> best{std::floor(value), 1};
  for (double rest = value - best.first; std::abs(best.first / best.second - value) > 1e-14 * value;) {
    const double term = std::floor(1 / rest + 1e-6);
    const std::pair next{term * best.first + before.first, term * best.second + before.second};
    if (!(rest > 0 && std::max(next.first, next.second) <= UINT32_MAX)) {
      break;
    }
    rest = 1 / rest - term;
    before = std::exchange(best, next);
  }
  return {static_cast<uint32_t>(best.first), static_cast<uint32_t>(best.second)};
}

// From the host's byte order to the file's, or back.
std::string in_order(std::string values, uint16_t type, bool is_big_endian) {
  if (is_big_endian != kHostIsBigEndian) {
    const bool is_fraction = type == TIFF_RATIONAL || type == TIFF_SRATIONAL;
    swap_bytes(values.data(), std::ssize(values), is_fraction ? 4 : tiff_type_size(type));
  }
  return values;
}

std::string narrowed_to_longs(const std::string &values) {
  std::string longs;
  for (size_t at = 0; at < values.size(); at += 8) {
    longs += bytes_of(static_cast<uint32_t>(number_at(values, at, 8, kHostIsBigEndian)));
  }
  return longs;
}

bool points_to_directory(const TiffEntry &entry) {
  return entry.tag == TIFFTAG_EXIFIFD || entry.tag == TIFFTAG_GPSIFD ||
         entry.tag == TIFFTAG_INTEROPERABILITYIFD || entry.tag == TIFFTAG_GLOBALPARAMETERSIFD ||
         entry.tag == TIFFTAG_SUBIFD || entry.type == TIFF_IFD || entry.type == TIFF_IFD8;
}

// Nothing if the directory is damaged, or is one that is not followed.
std::optional<TiffDirectory> pointed_to(const InputFile &file, const TiffDirectory &directory,
                                        const TiffEntry &entry, int depth) {
  if (entry.tag == TIFFTAG_SUBIFD || depth == kDeepest ||
      (depth > 0 && entry.tag != TIFFTAG_INTEROPERABILITYIFD)) {
    return std::nullopt;
  }
  return TiffDirectory::at(file, static_cast<uint64_t>(std::min(directory.number(entry.tag, 0), 0x1p62)));
}

int64_t count_bytes(const InputFile &file, const TiffDirectory &directory, int depth) {
  int64_t bytes = directory.stored_bytes();
  for (const TiffEntry &entry : directory.entries()) {
    bytes += entry.bytes;
    if (points_to_directory(entry) && bytes < kMostTiffTagBytes) {
      const std::optional<TiffDirectory> child = pointed_to(file, directory, entry, depth);
      bytes += child ? count_bytes(file, *child, depth + 1) : 0;
    }
  }
  return bytes;
}

}  // namespace

TiffTags TiffTags::read(const InputFile &file, const TiffDirectory &directory) {
  return read(file, directory, 0);
}

TiffTags TiffTags::read(const InputFile &file, const TiffDirectory &directory, int depth) {
  TiffTags tags;
  for (const TiffEntry &entry : directory.entries()) {
    if (!points_to_directory(entry)) {
      tags.entries_.emplace(entry.tag, Entry{entry.type, in_order(file.read_some(entry.place, entry.bytes),
                                                                  entry.type, directory.is_big_endian())});
    } else if (const std::optional<TiffDirectory> child = pointed_to(file, directory, entry, depth)) {
      tags.set_directories(entry.tag, {read(file, *child, depth + 1)});
    }
  }
  return tags;
}

int64_t TiffTags::bytes_in(const InputFile &file, const TiffDirectory &directory) {
  return count_bytes(file, directory, 0);
}

void TiffTags::put(uint16_t tag, Entry entry) {
  if (const auto first = entries_.lower_bound(tag); first != entries_.end() && first->first == tag) {
    first->second = std::move(entry);
  } else {
    entries_.emplace(tag, std::move(entry));
  }
}

void TiffTags::set_shorts(uint16_t tag, int64_t value, int64_t count) {
  set(tag, kTiffShort, std::vector(count, static_cast<uint16_t>(value)));
}

void TiffTags::set_long(uint16_t tag, int64_t value) {
  set(tag, kTiffLong, std::vector{static_cast<uint32_t>(value)});
}

void TiffTags::set_resolution(double x, double y, int unit) {
  set(TIFFTAG_XRESOLUTION, kTiffRational, to_rational(x));
  set(TIFFTAG_YRESOLUTION, kTiffRational, to_rational(y));
  set_shorts(TIFFTAG_RESOLUTIONUNIT, unit);
}

void TiffTags::set_directories(uint16_t tag, std::vector<TiffTags> directories) {
  std::erase_if(directories, [](const TiffTags &tags) { return tags.entries_.empty(); });
  if (!directories.empty()) {
    put(tag, {.type = kTiffLong8, .directories = std::move(directories)});
  }
}

void TiffTags::update(const TiffTags &other) {
  for (const auto &[tag, entry] : other.entries_) {
    put(tag, entry);
  }
}

std::string TiffTags::text(uint16_t tag) const {
  const auto first = entries_.lower_bound(tag);
  return first != entries_.end() && first->first == tag ? first->second.values.c_str() : "";
}

std::string TiffTags::stored(int64_t offset, const TiffFlavour &flavour, bool is_last) const {
  const int word_bytes = flavour.is_big ? 8 : 4;
  const auto number = [&](uint64_t value, int size) {
    return stored_number(value, size, flavour.is_big_endian);
  };
  std::string directory = number(entries_.size(), flavour.is_big ? 8 : 2);
  const int64_t behind_offset =
      offset + std::ssize(directory) + std::ssize(entries_) * (4 + 2 * word_bytes) + word_bytes;
  std::string behind;
  for (const auto &[tag, entry] : entries_) {
    std::string values = entry.values;
    for (const TiffTags &child : entry.directories) {
      const int64_t place = behind_offset + std::ssize(behind);
      values += bytes_of(place);
      behind += child.stored(place, flavour, &child == &entry.directories.back());
    }
    const bool narrows = entry.type == kTiffLong8 && !flavour.is_big;
    const uint16_t type = narrows ? +kTiffLong : entry.type;
    values = in_order(narrows ? narrowed_to_longs(values) : std::move(values), type, flavour.is_big_endian);
    directory += number(tag, 2) + number(type, 2) + number(values.size() / tiff_type_size(type), word_bytes);
    if (std::ssize(values) <= word_bytes) {
      directory.append(values).append(word_bytes - values.size(), '\0');
    } else {
      directory += number(behind_offset + behind.size(), word_bytes);
      behind.append(values).append(values.size() % 2, '\0');
    }
  }
  return directory + number(is_last ? 0 : behind_offset + behind.size(), word_bytes) + behind;
}

std::string tiff_header(const TiffFlavour &flavour, int64_t first_directory) {
  const auto number = [&](uint64_t value, int size) {
    return stored_number(value, size, flavour.is_big_endian);
  };
  return (flavour.is_big_endian ? "MM" : "II") +
         (flavour.is_big
              ? number(TIFF_VERSION_BIG, 2) + number(8, 2) + number(0, 2) + number(first_directory, 8)
              : number(TIFF_VERSION_CLASSIC, 2) + number(first_directory, 4));
}

}  // namespace gpuimg
