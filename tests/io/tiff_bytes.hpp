// Builds TIFF files byte by byte, so that tests can have kinds that the writer never makes.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace testing {

enum Tag : uint16_t {
  kSubfileType = 254,
  kWidth = 256,
  kHeight = 257,
  kBits = 258,
  kCompression = 259,
  kPhotometric = 262,
  kDescription = 270,
  kStripOffsets = 273,
  kOrientation = 274,
  kSamples = 277,
  kStripBytes = 279,
  kPlanar = 284,
  kColourMap = 320,
  kTileWidth = 322,
  kTileHeight = 323,
  kTileOffsets = 324,
  kTileBytes = 325,
  kExtraSamples = 338,
  kSampleFormat = 339,
  kSubsampling = 530,
};

using Tags = std::map<uint16_t, std::vector<uint32_t>>;

struct TiffPage {
  Tags tags;  // 8-bit grey unless they say otherwise
  std::vector<std::vector<uint8_t>> blocks;
};

// Big-endian; each page's tags follow its samples.
class TiffBytes {
 public:
  explicit TiffBytes(const std::vector<TiffPage> &pages) {
    for (const TiffPage &page : pages) {
      Tags tags = page.tags;
      tags.insert({{kBits, {8}}, {kPhotometric, {1}}});
      const bool is_tiled = tags.contains(kTileWidth);
      for (const std::vector<uint8_t> &block : page.blocks) {
        tags[is_tiled ? kTileOffsets : kStripOffsets].push_back(text_.size());
        tags[is_tiled ? kTileBytes : kStripBytes].push_back(block.size());
        text_.append(block.begin(), block.end());
      }
      add_directory(tags);
    }
  }

  [[nodiscard]] const std::string &text() const { return text_; }

 private:
  static std::string number(uint32_t value, int bytes) {
    std::string digits;
    while (bytes-- > 0) {
      digits.push_back(static_cast<char>(value >> 8 * bytes));
    }
    return digits;
  }

  void add_directory(const Tags &tags) {
    std::string entries = number(tags.size(), 2);
    for (const auto &[tag, values] : tags) {
      const bool is_text = tag == kDescription;
      std::string data;
      for (const uint32_t value : values) {
        data += number(value, is_text ? 1 : 4);
      }
      entries += number(tag, 2) + number(is_text ? 2 : 4, 2) + number(values.size(), 4);
      entries += data.size() == 4 ? data : number(text_.size(), 4);
      text_ += data.size() == 4 ? "" : data;
    }
    text_.replace(link_, 4, number(text_.size(), 4));
    text_ += entries;
    link_ = text_.size();
    text_ += number(0, 4);
  }

  std::string text_{"MM\0*\0\0\0\0", 8};
  size_t link_ = 4;  // where the next directory's offset goes
};

}  // namespace testing
