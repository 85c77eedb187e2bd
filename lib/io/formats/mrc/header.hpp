// The header of an MRC2014 file: 256 words, the last 200 of which are text.
#pragma once

#include <optional>

#include "core/byte_order.hpp"

namespace gpuimg {

class MrcHeader {
 public:
  static constexpr int kBytes = 1024;

  // Words. Those that name an axis are the first of three.
  enum Field {
    kSize = 0,
    kMode = 3,
    kGrid = 7,
    kCell = 10,  // in angstroms
    kAngles = 13,
    kAxisOf = 16,  // which of the cell's axes, from 1, the columns, rows and sections run along
    kMinimum = 19,
    kMaximum = 20,
    kMean = 21,
    kSpaceGroup = 22,
    kExtendedBytes = 23,
    kExtendedType = 26,
    kVersion = 27,
    kImodStamp = 38,
    kImodFlags = 39,
    kMap = 52,
    kMachine = 53,
    kDeviation = 54,
    kLabelCount = 55,
  };
  enum Mode { kBytesMode = 0, kShorts = 1, kFloats = 2, kUnsignedShorts = 6, kHalves = 12, kRgb = 16 };
  static constexpr int32_t kFirstVolumeStackGroup = 401;

  // Goes by the numbers for the byte order, since the machine stamp is often missing or wrong.
  explicit MrcHeader(std::string_view stored = {}) : bytes_(stored.substr(0, kBytes)) {
    bytes_.resize(kBytes);
    const auto sum = [&](bool big_endian) {
      uint64_t total = 0;
      for (const int word : {0, 1, 2, +kMode, +kAxisOf}) {
        total += number_at(bytes_, int64_t{4} * word, 4, big_endian);
      }
      return total;
    };
    was_swapped_ = sum(!kHostIsBigEndian) < sum(kHostIsBigEndian);
    for (int word = 0; was_swapped_ && word <= kLabelCount; ++word) {
      if (word != kExtendedType && word != kMap) {
        swap_bytes(place(word), 4, 4);
      }
    }
  }

  [[nodiscard]] const std::string &bytes() const { return bytes_; }
  [[nodiscard]] bool was_swapped() const { return was_swapped_; }

  template <class T = int32_t>
  [[nodiscard]] T get(int word) const {
    T value{};
    std::memcpy(&value, bytes_.data() + int64_t{4} * word, 4);
    return value;
  }
  void set(int word, int64_t value) { set_bytes(word, bytes_of(static_cast<int32_t>(value))); }
  void set_real(int word, double value) { set_bytes(word, bytes_of(static_cast<float>(value))); }
  void set_bytes(int word, std::string_view four) { std::memcpy(place(word), four.data(), 4); }

  [[nodiscard]] bool has_axis_order() const {
    const auto names = [&](int axis) {
      return get(kAxisOf) == axis || get(kAxisOf + 1) == axis || get(kAxisOf + 2) == axis;
    };
    return names(1) && names(2) && names(3);
  }

  // The standard's bytes are signed, but those of older programs are not. IMOD has a flag for it; else the
  // stated least and greatest samples tell. Nothing if the header does not say.
  [[nodiscard]] std::optional<bool> has_unsigned_bytes() const {
    constexpr int32_t kFirstVersion = 20140;
    const auto least = get<float>(kMinimum);
    const auto greatest = get<float>(kMaximum);
    if (get(kImodStamp) == kImod) {
      return (get(kImodFlags) & 1) == 0;
    }
    if (least <= greatest && greatest != 0 && least >= INT8_MIN && greatest <= UINT8_MAX) {
      return least >= 0 && greatest > INT8_MAX;
    }
    return get(kVersion) / 10 == kFirstVersion / 10 ? std::optional(false) : std::nullopt;
  }

  // As IMOD does.
  void state_sign_of_bytes(bool are_signed) {
    set(kImodFlags, (get(kImodStamp) == kImod ? get(kImodFlags) & ~1 : 0) | (are_signed ? 1 : 0));
    set(kImodStamp, kImod);
  }

 private:
  static constexpr int32_t kImod = 1146047817;

  char *place(int word) { return bytes_.data() + int64_t{4} * word; }

  std::string bytes_;
  bool was_swapped_ = false;
};

constexpr double kMicrometresPerAngstrom = 1e-4;

}  // namespace gpuimg
