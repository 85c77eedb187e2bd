// The header of a JPEG 2000 packet, read only for the length of its body (ITU-T T.800, B.10).
#pragma once

#include <bit>
#include <string_view>
#include <vector>

#include "core/view.hpp"

namespace gpuimg::jpeg2000 {

// Thrown for data that does not fit, and for a stream that would take too long to check.
struct Verdict {
  bool fits = false;
};

// After a byte of 255, the next has only seven bits.
class Bits {
 public:
  explicit Bits(std::string_view &data) : data_(data) {}

  int64_t take(int64_t count = 1) {
    int64_t value = 0;
    for (; count > 0; --count) {
      if (left_ == 0) {
        next_byte();
      }
      value = value << 1 | (byte_ >> --left_ & 1);
    }
    return value;
  }

  void finish() {
    if (byte_ == UINT8_MAX) {
      next_byte();
    }
  }

 private:
  void next_byte() {
    if (data_.empty()) {
      throw Verdict{};
    }
    left_ = byte_ == UINT8_MAX ? 7 : 8;
    byte_ = static_cast<uint8_t>(data_[0]);
    data_.remove_prefix(1);
  }

  std::string_view &data_;
  int byte_ = 0;
  int left_ = 0;
};

// A number for each code block, coded from the least of each quarter downwards.
class TagTree {
 public:
  TagTree(int64_t width, int64_t height) {
    for (int64_t size = 1; levels_.empty() || levels_.back().nodes.size() > 1; size *= 2) {
      levels_.push_back(
          {divide_up(width, size), std::vector<Node>(divide_up(width, size) * divide_up(height, size))});
    }
  }

  // Reads as many bits as it takes to tell.
  bool is_below(int64_t x, int64_t y, int threshold, Bits &bits) {
    int least = 0;
    for (auto level = std::ssize(levels_) - 1; level >= 0 && least < threshold; --level) {
      Node &node = levels_[level].nodes[(y >> level) * levels_[level].width + (x >> level)];
      for (least = std::max<int>(least, node.least); !node.is_known && least < threshold;) {
        node.is_known = bits.take() != 0;
        least += node.is_known ? 0 : 1;
      }
      node.least = least;
    }
    return least < threshold;
  }

 private:
  struct Node {
    uint16_t least = 0;
    bool is_known = false;
  };
  struct Level {
    int64_t width;
    std::vector<Node> nodes;
  };
  std::vector<Level> levels_;
};

// The code blocks that one subband has in a precinct.
class Band {
 public:
  // `style` is that of the code blocks, from the COD marker.
  Band(int64_t width, int64_t height, int64_t style)
      : width_(width),
        style_(style),
        first_layers_(width, height),
        zero_planes_(width, height),
        blocks_(width * height) {}

  // Reads its part of a packet's header, and returns the bytes that it has in the body.
  int64_t read(int layer, Bits &bits) {
    constexpr int kMostPlanes = 128;
    int64_t bytes = 0;
    for (int64_t i = 0; i < std::ssize(blocks_); ++i) {
      const bool is_new = blocks_[i].passes == 0;
      if (is_new ? !first_layers_.is_below(i % width_, i / width_, layer + 1, bits) : bits.take() == 0) {
        continue;
      }
      if (is_new && !zero_planes_.is_below(i % width_, i / width_, kMostPlanes, bits)) {
        throw Verdict{};
      }
      bytes += read_lengths(blocks_[i], bits);
    }
    return bytes;
  }

 private:
  struct Block {
    uint8_t passes = 0;  // so far
    uint8_t length_bits = 3;
  };

  // Each segment of a block's coding passes has a length of its own.
  int64_t read_lengths(Block &block, Bits &bits) const {
    constexpr int kMostLengthBits = 32;
    const int64_t end = block.passes + read_passes(bits);
    while (block.length_bits < kMostLengthBits && bits.take() != 0) {
      ++block.length_bits;
    }
    if (end > UINT8_MAX) {
      throw Verdict{};
    }
    int64_t bytes = 0;
    while (block.passes < end) {
      const auto passes = static_cast<uint8_t>(std::min(end, segment_end(block.passes)) - block.passes);
      bytes += std::min<int64_t>(bits.take(block.length_bits + std::bit_width(passes) - 1), INT32_MAX);
      block.passes += passes;
    }
    return bytes;
  }

  // With the bypass, ten passes are followed by segments of two and one in turn.
  [[nodiscard]] int64_t segment_end(int64_t pass) const {
    constexpr int64_t kBypass = 1;
    constexpr int64_t kEndEachPass = 4;
    constexpr int64_t kFirstPasses = 10;
    if ((style_ & kEndEachPass) != 0) {
      return pass + 1;
    }
    if ((style_ & kBypass) == 0) {
      return UINT8_MAX;
    }
    return pass < kFirstPasses ? kFirstPasses : pass + ((pass - kFirstPasses) % 3 == 0 ? 2 : 1);
  }

  static int64_t read_passes(Bits &bits) {
    int64_t passes = 1;
    for (const int count : {1, 1, 2, 5, 7}) {
      const int64_t more = bits.take(count);
      passes += more;
      if (more + 1 < 1 << count) {
        break;
      }
    }
    return passes;
  }

  int64_t width_;
  int64_t style_;
  TagTree first_layers_;
  TagTree zero_planes_;
  std::vector<Block> blocks_;
};

}  // namespace gpuimg::jpeg2000
