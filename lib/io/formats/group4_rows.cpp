// A row is coded by where its colour changes, against the changes of the row above. The names a0, a1, a2 and
// b1 are the standard's. Each change sets one bit, and a running XOR then fills the runs, without a branch
// for each.
#include "io/formats/group4_rows.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "core/byte_order.hpp"

namespace gpuimg {
namespace {

// The codes of runs of 0 to 63 pixels, and then of 64, 128, ... 1728 more.
constexpr std::string_view kWhiteCodes =
    "00110101 000111 0111 1000 1011 1100 1110 1111 10011 10100 00111 01000 001000 000011 110100 110101 "
    "101010 101011 0100111 0001100 0001000 0010111 0000011 0000100 0101000 0101011 0010011 0100100 0011000 "
    "00000010 00000011 00011010 00011011 00010010 00010011 00010100 00010101 00010110 00010111 00101000 "
    "00101001 00101010 00101011 00101100 00101101 00000100 00000101 00001010 00001011 01010010 01010011 "
    "01010100 01010101 00100100 00100101 01011000 01011001 01011010 01011011 01001010 01001011 00110010 "
    "00110011 00110100 "
    "11011 10010 010111 0110111 00110110 00110111 01100100 01100101 01101000 01100111 011001100 011001101 "
    "011010010 011010011 011010100 011010101 011010110 011010111 011011000 011011001 011011010 011011011 "
    "010011000 010011001 010011010 011000 010011011 ";
constexpr std::string_view kBlackCodes =
    "0000110111 010 11 10 011 0011 0010 00011 000101 000100 0000100 0000101 0000111 00000100 00000111 "
    "000011000 0000010111 0000011000 0000001000 00001100111 00001101000 00001101100 00000110111 00000101000 "
    "00000010111 00000011000 000011001010 000011001011 000011001100 000011001101 000001101000 000001101001 "
    "000001101010 000001101011 000011010010 000011010011 000011010100 000011010101 000011010110 000011010111 "
    "000001101100 000001101101 000011011010 000011011011 000001010100 000001010101 000001010110 000001010111 "
    "000001100100 000001100101 000001010010 000001010011 000000100100 000000110111 000000111000 000000100111 "
    "000000101000 000001011000 000001011001 000000101011 000000101100 000001011010 000001100110 000001100111 "
    "0000001111 000011001000 000011001001 000001011011 000000110011 000000110100 000000110101 0000001101100 "
    "0000001101101 0000001001010 0000001001011 0000001001100 0000001001101 0000001110010 0000001110011 "
    "0000001110100 0000001110101 0000001110110 0000001110111 0000001010010 0000001010011 0000001010100 "
    "0000001010101 0000001011010 0000001011011 0000001100100 0000001100101 ";
// Of 1792 to 2560 more, in either colour.
constexpr std::string_view kLongCodes =
    "00000001000 00000001100 00000001101 000000010010 000000010011 000000010100 000000010101 000000010110 "
    "000000010111 000000011100 000000011101 000000011110 000000011111 ";
// The seven vertical modes (a1 is 3 left of b1 to 3 right of it), then horizontal mode, then pass mode.
constexpr std::string_view kModeCodes = "0000010 000010 010 1 011 000011 0000011 001 0001 ";
constexpr int kUnderB1 = 3;
constexpr int kHorizontal = 7;
constexpr int kPass = 8;

struct Code {
  uint8_t bits = 0;
  uint8_t index = UINT8_MAX;  // in its list, or this for no code
};

// What each value of the next `kBits` bits starts with.
template <int kBits>
constexpr std::array<Code, 1 << kBits> make_table(std::string_view codes, std::string_view more = {}) {
  std::array<Code, 1 << kBits> table{};
  Code code{0, 0};
  int value = 0;
  for (const std::string_view list : {codes, more}) {
    for (const char letter : list) {
      if (letter != ' ') {
        value = 2 * value + (letter - '0');
        ++code.bits;
        continue;
      }
      std::fill_n(table.begin() + (value << (kBits - code.bits)), 1 << (kBits - code.bits), code);
      code = {0, static_cast<uint8_t>(code.index + 1)};
      value = 0;
    }
  }
  return table;
}

constexpr auto kModes = make_table<7>(kModeCodes);
constexpr std::array kRuns = {make_table<13>(kWhiteCodes, kLongCodes),
                              make_table<13>(kBlackCodes, kLongCodes)};

// Zero bytes behind the stream. No code is all zeros, so reading stops inside them.
constexpr int kPaddingBytes = 32;
constexpr int kMarks = 4;

class Bits {
 public:
  Bits(const uint8_t *bytes, int64_t position) : next_(bytes + position / 8) {
    refill();
    drop(static_cast<int>(position % 8));
  }

  template <size_t kSize>
  int take(const std::array<Code, kSize> &table) {
    const Code code = table[window_ >> (64 - std::countr_zero(kSize))];
    refill();
    drop(code.bits);
    return code.index;
  }

  [[nodiscard]] int64_t position(const uint8_t *bytes) const { return int64_t{8} * (next_ - bytes) - held_; }

 private:
  void refill() {
    uint64_t word = 0;
    std::memcpy(&word, next_, sizeof word);
    window_ |= (kHostIsBigEndian ? word : __builtin_bswap64(word)) >> held_;
    next_ += (63 - held_) >> 3;
    held_ |= 56;
  }

  void drop(int count) {
    window_ <<= count;
    held_ -= count;
  }

  const uint8_t *next_;
  uint64_t window_ = 0;
  int held_ = 0;
};

// Returns more than any width for an invalid code.
inline int32_t take_run(Bits &bits, int64_t colour) {
  int32_t run = 0;
  while (run <= Group4Rows::kWidest) {
    const int index = bits.take(kRuns[colour]);
    if (index < 64) {
      return run + index;
    }
    run += index == UINT8_MAX ? 2 * Group4Rows::kWidest : 64 * (index - 63);
  }
  return run;
}

// Each bit becomes the XOR of itself, all before it, and `carry`.
void fill_runs(uint64_t *row, int32_t words, uint64_t carry) {
  for (int32_t i = 0; i < words; ++i) {
    uint64_t word = row[i];
    for (int shift = 1; shift < 64; shift *= 2) {
      word ^= word << shift;
    }
    row[i] = word ^ carry;
    carry = 0 - (row[i] >> 63);
  }
}

}  // namespace

Group4Rows::Group4Rows(int64_t width, bool inverted)
    : width_(static_cast<int32_t>(width)),
      inverted_(inverted),
      above_(memory_.reserve<int32_t>(2 * (width + kMarks + kMarks)) + kMarks),
      current_(above_ + width + kMarks + kMarks) {
  std::fill_n(above_ - kMarks, kMarks, -1);
  std::fill_n(current_ - kMarks, kMarks, -1);
}

void Group4Rows::end_changes(int32_t *end) const {
  std::fill_n(end, kMarks, width_);
}

void Group4Rows::start(std::vector<uint8_t> stream) {
  stream_ = std::move(stream);
  stream_.resize(stream_.size() + kPaddingBytes);
  position_ = 0;
  end_changes(above_);
}

bool Group4Rows::read(uint64_t *row) {
  const int32_t width = width_;
  Bits bits(stream_.data(), position_);
  const int32_t *b1 = above_;
  int32_t *next = current_;
  int32_t a0 = -1;
  const auto change_at = [&](int32_t x) {
    a0 = x;
    if (x < width) {
      *next++ = x;
      row[x >> 6] ^= uint64_t{1} << (x & 63);
    }
  };
  while (a0 < width) {
    while (*b1 <= a0) {
      b1 += 2;
    }
    if (const int mode = bits.take(kModes); mode < kHorizontal) [[likely]] {
      const int32_t a1 = *b1 + mode - kUnderB1;
      if (a1 <= a0 || a1 > width) {
        return false;
      }
      change_at(a1);
      if (++b1; b1[-2] > a0) [[unlikely]] {
        b1 -= 2;
      }
    } else if (mode == kHorizontal) {
      const int64_t colour = (next - current_) & 1;
      const int32_t a1 = std::max(a0, 0) + take_run(bits, colour);
      const int32_t a2 = a1 + take_run(bits, colour ^ 1);
      if (a1 <= a0 || a2 > width || (a2 == a1 && a1 < width)) {
        return false;
      }
      change_at(a1);
      change_at(a2);
    } else if (mode == kPass && b1[1] < width) {
      a0 = b1[1];
      b1 += 2;
    } else {
      return false;
    }
  }
  const int32_t words = (width + 63) / 64;
  if (next != current_ || inverted_) {
    fill_runs(row, words, inverted_ ? UINT64_MAX : 0);
    row[words - 1] &= UINT64_MAX >> (words * 64 - width);
  }
  end_changes(next);
  std::swap(above_, current_);
  position_ = bits.position(stream_.data());
  return position_ <= int64_t{8} * (std::ssize(stream_) - kPaddingBytes);
}

}  // namespace gpuimg
