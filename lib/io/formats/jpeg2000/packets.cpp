#include "io/formats/jpeg2000/packets.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "core/byte_order.hpp"
#include "io/formats/jpeg2000/packet_header.hpp"

namespace gpuimg {
namespace {

using jpeg2000::Band;
using jpeg2000::Bits;
using jpeg2000::Verdict;

enum Marker : uint16_t {
  kCap = 0xFF50,
  kCod = 0xFF52,
  kCoc = 0xFF53,
  kPoc = 0xFF5F,
  kPpm = 0xFF60,
  kPpt = 0xFF61,
  kSot = 0xFF90,
  kSod = 0xFF93,
};
enum Progression { kLrcp, kRlcp, kRpcl, kPcrl, kCprl };

int64_t field(std::string_view bytes, int64_t offset, int size) {
  return static_cast<int64_t>(number_at(bytes, offset, size, true));
}

// Coordinates from `begin` up to `end`, along x or y.
struct Span {
  int64_t begin = 0;
  int64_t end = 0;

  [[nodiscard]] Span divided(int64_t divisor, int64_t offset = 0) const {
    return {divide_up(begin - offset, divisor), divide_up(end - offset, divisor)};
  }
  // Those of a grid that it touches.
  [[nodiscard]] Span cells(int64_t size) const {
    return begin < end ? Span{begin / size, divide_up(end, size)} : Span{};
  }
  [[nodiscard]] Span within_cell(int64_t cell, int64_t size) const {
    return {std::max(begin, cell * size), std::min(end, (cell + 1) * size)};
  }
  [[nodiscard]] int64_t size() const { return end - begin; }
};

struct Precinct {
  std::array<int64_t, 4> key{};                    // its place in the progression
  std::vector<std::pair<int64_t, int64_t>> sizes;  // of each subband, in code blocks
  std::vector<Band> bands;                         // made for its first packet that is not empty
  bool was_read = false;
};

// One resolution of one component of a tile, along x or y.
struct Axis {
  Span tile;
  int64_t step = 1;   // of the component
  int64_t scale = 1;  // of the resolution
  int64_t precinct = 1;
  int64_t block = 1;

  [[nodiscard]] Span precincts() const { return tile.divided(step * scale).cells(precinct); }
  [[nodiscard]] int64_t position(int64_t index) const {
    return std::max(tile.begin, index * precinct * scale * step);
  }
  // `half` is 0 or 1 for the low or high half of the frequencies, or -1 for the lowest resolution, which has
  // one.
  [[nodiscard]] int64_t blocks(int64_t index, int half) const {
    const int64_t parts = half < 0 ? 1 : 2;
    const int64_t size = std::max<int64_t>(precinct / parts, 1);
    const Span band = tile.divided(step).divided(scale * parts, half > 0 ? scale : 0);
    return band.within_cell(index, size).cells(std::min(block, size)).size();
  }
};

class TileCheck {
 public:
  // `size` and `coding` start at their markers. `work` counts code blocks, over all tiles.
  TileCheck(std::string_view size, std::string_view coding, std::string_view data, int64_t &work)
      : size_(size), coding_(coding), data_(data), order_(field(coding, 5, 1)), work_(work) {}

  void run(const std::array<Span, 2> &tile) {
    for (int64_t component = 0; component < field(size_, 38, 2); ++component) {
      for (int64_t resolution = 0; resolution <= field(coding_, 9, 1); ++resolution) {
        add_precincts(component, resolution, axis(tile[0], 0, component, resolution),
                      axis(tile[1], 1, component, resolution));
      }
    }
    std::stable_sort(precincts_.begin(), precincts_.end(),
                     [](const auto &a, const auto &b) { return a.key < b.key; });
    for (auto first = precincts_.begin(); first != precincts_.end();) {
      // These take turns within each layer.
      const auto end = std::find_if(first + 1, precincts_.end(), [&](const Precinct &next) {
        return order_ != kLrcp && (order_ != kRlcp || next.key[0] != first->key[0]);
      });
      for (int layer = 0; layer < field(coding_, 6, 2) && !data_.empty(); ++layer) {
        std::for_each(first, end, [&](Precinct &precinct) { read_packet(precinct, layer); });
      }
      first = end;
    }
    // Later layers may have been cut off, and zeros may follow as padding.
    constexpr size_t kMarkerBytes = 2;
    if (!std::all_of(precincts_.begin(), precincts_.end(), std::mem_fn(&Precinct::was_read)) ||
        data_.find_first_not_of('\0', kMarkerBytes) != std::string_view::npos) {
      throw Verdict{};
    }
  }

 private:
  [[nodiscard]] Axis axis(const Span &tile, int direction, int64_t component, int64_t resolution) const {
    const int64_t precincts = (field(coding_, 4, 1) & 1) != 0 ? field(coding_, 14 + resolution, 1) : 0xFF;
    return {tile, std::max<int64_t>(field(size_, 41 + 3 * component + direction, 1), 1),
            int64_t{1} << (field(coding_, 9, 1) - resolution),
            int64_t{1} << (precincts >> 4 * direction & 15),
            int64_t{4} << (field(coding_, 10 + direction, 1) & 15)};
  }

  void add_precincts(int64_t component, int64_t resolution, const Axis &across, const Axis &down) {
    spend(1);
    for (int64_t row = down.precincts().begin; row < down.precincts().end && across.precincts().size() > 0;
         ++row) {
      for (int64_t column = across.precincts().begin; column < across.precincts().end; ++column) {
        if (precincts_.size() == data_.size()) {  // a packet takes a byte or more
          throw Verdict{};
        }
        const int64_t x = across.position(column);
        const int64_t y = down.position(row);
        Precinct &precinct = precincts_.emplace_back();
        precinct.key = order_ == kRpcl   ? std::array{resolution, y, x, component}
                       : order_ == kPcrl ? std::array{y, x, component, resolution}
                       : order_ == kCprl ? std::array{component, y, x, resolution}
                                         : std::array{resolution, component, row, column};
        for (int band = resolution == 0 ? 0 : 1; band < (resolution == 0 ? 1 : 4); ++band) {
          precinct.sizes.emplace_back(across.blocks(column, band == 0 ? -1 : band % 2),
                                      down.blocks(row, band == 0 ? -1 : band / 2));
        }
      }
    }
  }

  void spend(int64_t blocks) {
    constexpr int64_t kMostWork = int64_t{1} << 24;
    if ((work_ += blocks) > kMostWork) {
      throw Verdict{.fits = true};
    }
  }

  void skip_marker(std::string_view marker, size_t bytes) {
    data_.remove_prefix(data_.starts_with(marker) ? std::min(bytes, data_.size()) : 0);
  }

  void read_packet(Precinct &precinct, int layer) {
    if (data_.empty()) {
      return;
    }
    precinct.was_read = true;
    skip_marker("\xFF\x91", 6);
    Bits bits(data_);
    const int64_t body = bits.take() != 0 ? read_bands(precinct, layer, bits) : 0;
    bits.finish();
    skip_marker("\xFF\x92", 2);
    if (body > std::ssize(data_)) {
      throw Verdict{};
    }
    data_.remove_prefix(body);
  }

  int64_t read_bands(Precinct &precinct, int layer, Bits &bits) {
    const bool is_first = precinct.bands.empty();
    for (const auto &[width, height] : precinct.sizes) {
      spend(width * height);
      if (is_first && width * height > 0) {
        precinct.bands.emplace_back(width, height, field(coding_, 12, 1));
      }
    }
    int64_t body = 0;
    for (Band &band : precinct.bands) {
      body += band.read(layer, bits);
    }
    return body;
  }

  std::string_view size_;
  std::string_view coding_;
  std::string_view data_;
  int64_t order_;
  int64_t &work_;
  std::vector<Precinct> precincts_;
};

struct Codestream {
  std::string_view coding;  // from the COD marker on
  bool has_rare_options = false;
  std::map<int64_t, std::vector<std::string_view>> tiles;  // the parts of each one's data
};

Codestream split(std::string_view stream) {
  constexpr int64_t kHighThroughput = 0x40;
  constexpr int64_t kMostLevels = 32;
  Codestream parts;
  int64_t tile = -1;
  int64_t tile_end = 0;
  for (int64_t at = 2; at + 2 <= std::ssize(stream) && field(stream, at, 1) == UINT8_MAX;) {
    const int64_t marker = field(stream, at, 2);
    if (marker == kSod) {
      tile_end = std::clamp<int64_t>(tile_end, at + 2, std::ssize(stream));
      parts.tiles[tile].push_back(stream.substr(at + 2, tile_end - at - 2));
      at = tile_end;
      continue;
    }
    if (marker == kSot) {
      tile = field(stream, at + 4, 2);
      tile_end = field(stream, at + 6, 4) > 0 ? at + field(stream, at + 6, 4) : std::ssize(stream) - 2;
    } else if (marker == kCod && tile < 0) {
      parts.coding = stream.substr(at);
    } else if (marker == kCod || marker == kCoc || marker == kPoc || marker == kPpm || marker == kPpt ||
               marker == kCap) {
      parts.has_rare_options = true;
    }
    at += 2 + field(stream, at + 2, 2);
  }
  parts.has_rare_options = parts.has_rare_options || (field(parts.coding, 12, 1) & kHighThroughput) != 0 ||
                           field(parts.coding, 9, 1) > kMostLevels;
  return parts;
}

}  // namespace

bool jpeg2000_data_fits_size(std::string_view codestream) {
  const std::string_view size = codestream.substr(2);
  const auto word = [&](int index, int direction) { return field(size, 6 + 8 * index + 4 * direction, 4); };
  enum { kEnd, kBegin, kTileSize, kTileOffset };
  const auto tiles = [&](int direction) {
    return divide_up(word(kEnd, direction) - word(kTileOffset, direction), word(kTileSize, direction));
  };
  const auto span = [&](int direction, int64_t index) {
    const int64_t begin = word(kTileOffset, direction) + index * word(kTileSize, direction);
    return Span{std::max(begin, word(kBegin, direction)),
                std::min(begin + word(kTileSize, direction), word(kEnd, direction))};
  };
  const Codestream parts = split(codestream);
  if (tiles(0) < 1 || tiles(1) < 1 || std::ssize(parts.tiles) != tiles(0) * tiles(1)) {
    return false;
  }
  try {
    int64_t work = 0;
    for (auto tile = parts.tiles.begin(); tile != parts.tiles.end() && !parts.has_rare_options; ++tile) {
      std::string data;
      for (const std::string_view part : tile->second) {
        data += part;
      }
      TileCheck(size, parts.coding, data, work)
          .run({span(0, tile->first % tiles(0)), span(1, tile->first / tiles(0))});
    }
  } catch (const Verdict &verdict) {
    return verdict.fits;
  }
  return true;
}

}  // namespace gpuimg
