#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>
#include <string_view>

#include "core/error.hpp"

namespace gpuimg::traineddata {

constexpr int64_t kMaxCount = 65535;  // of anything in a network: Tesseract's own bound on a matrix's side

inline void require(bool holds, const char *fault) {
  if (!holds) {
    fail(GPUIMG_ERROR_MODEL, fault);
  }
}

template <class T>
T little_endian(const char *at) {
  std::array<char, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), at, sizeof(T));
  if constexpr (std::endian::native == std::endian::big) {
    std::reverse(bytes.begin(), bytes.end());
  }
  T value{};
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

// Little-endian values, read in order.
class Cursor {
 public:
  explicit Cursor(std::span<const char> bytes) : rest_(bytes) {}

  std::string_view take(int64_t size) {
    require(size >= 0 && size <= std::ssize(rest_), "a part of it is cut short");
    const std::string_view taken(rest_.data(), size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  template <class T>
  T read() {
    return little_endian<T>(take(sizeof(T)).data());
  }

  int64_t count(int64_t least, int64_t most = kMaxCount) {
    const auto value = read<int32_t>();
    require(value >= least && value <= most, "a size or an index in it is impossible");
    return value;
  }

  std::string_view text() { return take(read<uint32_t>()); }

  std::string_view line() {
    const auto end = std::find(rest_.begin(), rest_.end(), '\n');
    return take(end - rest_.begin() + 1);
  }

 private:
  std::span<const char> rest_;
};

}  // namespace gpuimg::traineddata
