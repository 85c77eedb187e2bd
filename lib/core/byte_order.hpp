// Numbers as files store them.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace gpuimg {

constexpr bool kHostIsBigEndian = std::endian::native == std::endian::big;

inline std::string_view as_text(const std::vector<uint8_t> &bytes) {
  return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

// An unsigned number of `size` bytes; 0 beyond the end.
inline uint64_t number_at(std::string_view bytes, uint64_t offset, int size, bool big_endian) {
  uint64_t value = 0;
  for (int i = 0; i < size && offset < bytes.size() && offset + size <= bytes.size(); ++i) {
    value = value << 8 | static_cast<uint8_t>(bytes[offset + (big_endian ? i : size - 1 - i)]);
  }
  return value;
}

// In the host's byte order.
template <class T>
std::string bytes_of(T value) {
  return {reinterpret_cast<const char *>(&value), sizeof value};
}

// Reverses each value of `size` bytes.
inline void swap_bytes(void *values, int64_t bytes, int64_t size) {
  const auto swap_each = [&](auto value, const auto &swapped) {
    auto *const first = static_cast<char *>(values);
    for (size_t i = 0, count = bytes / sizeof value; i < count; ++i) {
      std::memcpy(&value, first + i * sizeof value, sizeof value);
      value = swapped(value);
      std::memcpy(first + i * sizeof value, &value, sizeof value);
    }
  };
  if (size == 2) {
    swap_each(uint16_t{}, [](uint16_t value) { return __builtin_bswap16(value); });
  } else if (size == 4) {
    swap_each(uint32_t{}, [](uint32_t value) { return __builtin_bswap32(value); });
  } else if (size == 8) {
    swap_each(uint64_t{}, [](uint64_t value) { return __builtin_bswap64(value); });
  }
}

}  // namespace gpuimg
