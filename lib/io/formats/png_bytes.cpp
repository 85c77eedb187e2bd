#include "io/formats/png_bytes.hpp"

#include <libdeflate.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <vector>

#include "core/byte_order.hpp"
#include "core/large_image.hpp"
#include "core/owned.hpp"

namespace gpuimg {
namespace {

// What the IDAT chunks hold. Empty unless the file has its end, and they have their checksums.
std::string compressed_rows(std::string_view file) {
  constexpr size_t kSignatureBytes = 8;
  constexpr size_t kFrameBytes = 12;  // a chunk's length, type and checksum
  std::string stream;
  for (file.remove_prefix(kSignatureBytes); file.size() >= kFrameBytes;) {
    const uint64_t length = number_at(file, 0, 4, true);
    if (length > file.size() - kFrameBytes) {
      break;
    }
    const auto size = static_cast<size_t>(length);
    const std::string_view type = file.substr(4, 4);
    const bool is_ancillary = type[0] >= 'a' && type[0] <= 'z';
    if (!is_ancillary && libdeflate_crc32(0, type.data(), 4 + size) != number_at(file, 8 + size, 4, true)) {
      break;
    }
    if (type == "IEND") {
      return stream;
    }
    if (type == "IDAT") {
      stream += file.substr(8, size);
    } else if (!is_ancillary && !stream.empty()) {
      break;
    }
    file.remove_prefix(kFrameBytes + size);
  }
  return {};
}

// Whichever is nearest to left + above - corner, in a form that needs no branch.
int paeth(int left, int above, int corner) {
  const auto [low, high] = std::minmax(left, above);
  const int threshold = 3 * corner - left - above;
  const int unless_high = high <= threshold ? low : corner;
  return threshold <= low ? high : unless_high;
}

// Adds to each sample what `predict` makes of those to its left, above it and in that corner.
template <size_t Channels, class Predict>
void add_predictions(const uint8_t *above, uint8_t *row, int64_t bytes, const Predict &predict) {
  std::array<uint8_t, Channels> left{};
  std::array<uint8_t, Channels> corner{};
  for (const uint8_t *end = row + bytes; row != end; row += Channels, above += Channels) {
    for (size_t c = 0; c < Channels; ++c) {
      const uint8_t up = above[c];
      row[c] = left[c] = static_cast<uint8_t>(row[c] + predict(left[c], up, corner[c]));
      corner[c] = up;
    }
  }
}

template <size_t Channels>
void undo_filter(int filter, const uint8_t *above, uint8_t *row, int64_t bytes) {
  if (filter == PNG_FILTER_VALUE_SUB) {
    add_predictions<Channels>(above, row, bytes, [](int left, int, int) { return left; });
  } else if (filter == PNG_FILTER_VALUE_UP) {
    std::transform(row, row + bytes, above, row, [](uint8_t a, uint8_t b) { return a + b; });
  } else if (filter == PNG_FILTER_VALUE_AVG) {
    add_predictions<Channels>(above, row, bytes, [](int left, int up, int) { return (left + up) / 2; });
  } else if (filter == PNG_FILTER_VALUE_PAETH) {
    add_predictions<Channels>(above, row, bytes,
                              [](int left, int up, int corner) { return paeth(left, up, corner); });
  }
}

constexpr std::array kUndoFilter{undo_filter<1>, undo_filter<2>, undo_filter<3>, undo_filter<4>};

}  // namespace

void apply_palette(const GreyPalette &palette, uint8_t *pixels, int64_t count) {
  constexpr int64_t kStretch = 32;
  for (int64_t first = 0; first < count; first += kStretch) {
    uint8_t *begin = pixels + first;
    if (first + kStretch < count && std::memcmp(begin, begin + 1, kStretch) == 0) {
      std::memset(begin, palette[*begin], kStretch);  // bare paper
    } else {
      std::transform(begin, pixels + std::min(first + kStretch, count), begin,
                     [&](uint8_t index) { return palette[index]; });
    }
  }
}

// The rows come with a byte for their filter, and are moved together within the same memory.
std::optional<Image> inflate_png_bytes(std::string_view file, const View &shape, const GreyPalette *palette) {
  const std::string stream = compressed_rows(file);
  const int64_t width = shape.width * shape.channels;  // in bytes
  const Owned<libdeflate_decompressor *, libdeflate_free_decompressor> codec(libdeflate_alloc_decompressor());
  if (!codec) {
    throw std::bad_alloc();
  }
  Image image = large_image(View::packed(nullptr, SampleType::u8, width + 1, shape.height));
  auto *bytes = image.view().at<uint8_t>(0, 0);
  if (libdeflate_zlib_decompress(codec.get(), stream.data(), stream.size(), bytes, image.view().slice_bytes(),
                                 nullptr) != LIBDEFLATE_SUCCESS) {
    return std::nullopt;
  }
  std::vector<uint8_t> above(width);
  for (int64_t y = 0; y < shape.height; ++y) {
    const uint8_t *stored = bytes + y * (width + 1);
    const int filter = *stored;
    if (filter >= PNG_FILTER_VALUE_LAST) {
      return std::nullopt;
    }
    uint8_t *row = bytes + y * width;
    std::memmove(row, stored + 1, width);
    kUndoFilter.at(shape.channels - 1)(filter, above.data(), row, width);
    std::copy_n(row, width, above.begin());
    if (palette != nullptr) {
      apply_palette(*palette, row, width);
    }
  }
  image.reshape(shape);  // which is smaller, so the memory stays
  return image;
}

}  // namespace gpuimg
