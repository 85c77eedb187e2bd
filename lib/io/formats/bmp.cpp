// Windows and OS/2 bitmaps: palettes, run lengths, and colours by bit masks.
#include <array>

#include "core/byte_order.hpp"
#include "io/colour.hpp"
#include "io/format.hpp"
#include "io/metadata/resolution.hpp"

namespace gpuimg {
namespace {

constexpr int kFileHeaderBytes = 14;
constexpr int kCoreHeaderBytes = 12;  // OS/2's
enum Compression { kNone = 0, kRuns8 = 1, kRuns4 = 2, kMasks = 3, kMasksWithAlpha = 6 };

struct BmpHeader {
  View shape;
  int64_t offset = 0;
  int64_t bits = 0;
  int64_t compression = kNone;
  bool is_top_down = false;
  std::array<uint32_t, 4> masks{};
  std::string palette;  // blue, green and red of 256 colours

  [[nodiscard]] bool has_runs() const { return compression == kRuns8 || compression == kRuns4; }
  [[nodiscard]] int64_t row_bytes() const { return divide_up(shape.width * bits, 32) * 4; }
};

// Returns 1 for a palette of greys, else 3.
int read_palette(std::string_view stored, int entry_bytes, BmpHeader &header) {
  bool is_grey = true;
  for (size_t i = 0; i < size_t{1} << header.bits && (i + 1) * entry_bytes <= stored.size(); ++i) {
    const std::string_view entry = stored.substr(i * entry_bytes, 3);
    is_grey = is_grey && entry[0] == entry[1] && entry[0] == entry[2];
    header.palette += entry;
  }
  header.palette.resize(size_t{3} * 256);
  return is_grey ? 1 : 3;
}

BmpHeader read_header(const InputFile &file) {
  const std::string head = file.read_some(0, 2048);
  const auto number = [&](int offset, int size) {
    return static_cast<int64_t>(number_at(head, offset, size, false));
  };
  const int64_t header_bytes = number(kFileHeaderBytes, 4);
  const bool is_core = header_bytes == kCoreHeaderBytes;
  BmpHeader header{.offset = number(10, 4), .bits = number(is_core ? 24 : 28, 2)};
  header.compression = is_core ? 0 : number(30, 4);
  const int64_t height = is_core ? number(20, 2) : static_cast<int32_t>(number(22, 4));
  header.is_top_down = height < 0;
  View &shape = header.shape;
  shape = {.width = number(18, is_core ? 2 : 4), .height = std::abs(height)};
  shape.x_dpi = is_core ? 0 : dpi_from_pixels_per_metre(number(38, 4));
  shape.y_dpi = is_core ? 0 : dpi_from_pixels_per_metre(number(42, 4));
  const int64_t bits = header.bits;
  const int64_t compression = header.compression;
  const bool has_masks =
      (compression == kMasks || compression == kMasksWithAlpha) && (bits == 16 || bits == 32);
  const bool is_plain =
      compression == kNone && (bits == 24 || (bits <= 32 && std::has_single_bit<uint32_t>(bits)));
  if (!is_plain && !has_masks && !(header.has_runs() && bits == (compression == kRuns8 ? 8 : 4))) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "BMP with ", bits, " bits and compression ", compression,
         " cannot be read; convert it to PNG");
  }
  // Run lengths could skip 255 rows with four bytes. No encoder does that, so the ratio leaves it out.
  file.check_claim(static_cast<double>(header.row_bytes()) * static_cast<double>(shape.height),
                   header.has_runs() ? 1024 : 1, shape.width, shape.height);
  if (bits <= 8) {
    const std::string_view before_samples = std::string_view(head).substr(0, header.offset);
    const size_t start = std::min<size_t>(kFileHeaderBytes + header_bytes, before_samples.size());
    shape.channels = read_palette(before_samples.substr(start), is_core ? 3 : 4, header);
  } else {
    using Masks = std::array<uint32_t, 4>;
    header.masks = bits == 16 ? Masks{0x7C00, 0x3E0, 0x1F} : Masks{0xFF0000, 0xFF00, 0xFF};
    for (int c = 0; has_masks && c < (header_bytes >= 56 || compression == kMasksWithAlpha ? 4 : 3); ++c) {
      header.masks[c] = number(54 + 4 * c, 4);
    }
    shape.has_alpha = header.masks[3] != 0;
    shape.channels = shape.has_alpha ? 4 : 3;
  }
  shape = shape.packed_at(nullptr);
  return header;
}

int index_at(const uint8_t *packed, int64_t x, int64_t bits) {
  return packed[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1 << bits) - 1);
}

void set_colour(const BmpHeader &header, int index, uint8_t *pixel) {
  for (int64_t c = 0; c < header.shape.channels; ++c) {
    pixel[c] = header.palette[3 * index + 2 - c];
  }
}

void read_rows(const InputFile &file, const BmpHeader &header, const View &page) {
  std::vector<uint8_t> row(header.row_bytes());
  for (int64_t y = 0; y < page.height; ++y) {
    file.read_samples(header.offset + y * header.row_bytes(), row.data(),
                      divide_up(page.width * header.bits, 8));
    auto *out = page.at<uint8_t>(0, y);
    for (int64_t x = 0; x < page.width; ++x, out += page.channels) {
      if (header.bits <= 8) {
        set_colour(header, index_at(row.data(), x, header.bits), out);
      } else if (header.bits == 24) {
        std::reverse_copy(row.data() + 3 * x, row.data() + 3 * x + 3, out);
      } else {
        const uint64_t pixel = number_at(as_text(row), x * header.bits / 8, header.bits == 16 ? 2 : 4, false);
        for (int64_t c = 0; c < page.channels; ++c) {
          out[c] = spread(static_cast<int64_t>(pixel & header.masks[c]), std::max(header.masks[c], 1U));
        }
      }
    }
  }
}

// Pairs of a count and a value. After a count of 0 comes an escape, or the length of a literal run.
void read_runs(const InputFile &file, const BmpHeader &header, const View &page) {
  enum Escape { kEndOfRow, kEndOfImage, kSkip };
  const std::vector<uint8_t> bytes = file.read_all();
  int64_t place = header.offset;
  const auto take = [&](int64_t count) {
    place += count;
    if (place > std::ssize(bytes)) {
      fail(GPUIMG_ERROR_FORMAT, "the file ends inside the page's data; it is cut short or damaged");
    }
    return bytes.data() + place - count;
  };
  int64_t cleared = 0;
  const auto clear_up_to = [&](int64_t end) {
    for (; cleared < std::min(end, page.height); ++cleared) {
      for (int64_t x = 0; x < page.width; ++x) {
        set_colour(header, 0, page.at<uint8_t>(x, cleared));
      }
    }
  };
  for (int64_t x = 0, y = 0; y < page.height;) {
    const uint8_t *pair = take(2);
    if (pair[0] == 0 && pair[1] <= kSkip) {
      if (pair[1] == kEndOfImage && y + 1 < page.height) {
        fail(GPUIMG_ERROR_FORMAT, "the header claims ", page.height, " rows, but the data ends in row ",
             y + 1, "; the file is damaged");
      }
      const uint8_t *skip = pair[1] == kSkip ? take(2) : nullptr;
      x = skip != nullptr ? x + skip[0] : 0;
      y += skip != nullptr ? skip[1] : 1;
      continue;
    }
    clear_up_to(y + 1);
    const int count = pair[0] > 0 ? pair[0] : pair[1];
    const uint8_t *values = pair[0] > 0 ? pair + 1 : take(round_up(divide_up(count * header.bits, 8), 2));
    for (int i = 0; i < count && x < page.width; ++i, ++x) {
      set_colour(header, index_at(values, pair[0] > 0 ? i % (8 / header.bits) : i, header.bits),
                 page.at<uint8_t>(x, y));
    }
  }
  clear_up_to(page.height);
}

class BmpDecoder : public Decoder {
 public:
  [[nodiscard]] View shape(const InputFile &file, int64_t /*page*/) const override {
    return read_header(file).shape;
  }

  [[nodiscard]] Image decode(const InputFile &file, int64_t /*page*/, bool /*grey*/) const override {
    const BmpHeader header = read_header(file);
    Image image = allocate_page(file, header.shape);
    View stored = image.view();
    if (!header.is_top_down) {
      stored.offset = (stored.height - 1) * stored.y_stride;
      stored.y_stride = -stored.y_stride;
    }
    (header.has_runs() ? read_runs : read_rows)(file, header, stored);
    return image;
  }
};

}  // namespace

bool is_bmp(std::string_view head) {
  const uint64_t header_bytes = number_at(head, kFileHeaderBytes, 4, false);
  return head.starts_with("BM") &&
         (header_bytes == kCoreHeaderBytes || (header_bytes >= 40 && header_bytes <= 124));
}

std::unique_ptr<Decoder> make_bmp_decoder(const InputFile & /*file*/) {
  return std::make_unique<BmpDecoder>();
}

}  // namespace gpuimg
