// Our Group 4 decoder by itself, against libtiff's encoder. A reader would hide its refusals behind
// libtiff's.
#include <tiffio.h>

#include "io/formats/group4_rows.hpp"

#include "io/files.hpp"

namespace testing {
namespace {

using Rows = std::vector<Bytes>;  // 1 for black

// As a TIFF file too.
Bytes encode(const Rows &rows, const std::string &path, int photometric = PHOTOMETRIC_MINISWHITE,
             int fill_order = FILLORDER_MSB2LSB, size_t strip_rows = INT32_MAX) {
  TIFF *tiff = TIFFOpen(path.c_str(), "w");
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, static_cast<uint32_t>(rows[0].size()));
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, static_cast<uint32_t>(rows.size()));
  TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, static_cast<uint32_t>(strip_rows));
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 1);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric);
  TIFFSetField(tiff, TIFFTAG_FILLORDER, fill_order);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4);
  for (size_t y = 0; y < rows.size(); ++y) {
    Bytes packed((rows[y].size() + 7) / 8);
    for (size_t x = 0; x < rows[y].size(); ++x) {
      packed[x / 8] |= rows[y][x] << (7 - x % 8);
    }
    assert_int_equal(TIFFWriteScanline(tiff, packed.data(), y, 0), 1);
  }
  TIFFClose(tiff);
  tiff = TIFFOpen(path.c_str(), "r");
  Bytes stream(TIFFRawStripSize(tiff, 0));
  TIFFReadRawStrip(tiff, 0, stream.data(), std::ssize(stream));
  TIFFClose(tiff);
  return stream;
}

// The rows before the first that is refused.
Rows decode(const Bytes &stream, int64_t width, size_t height) {
  gpuimg::Group4Rows decoder(width, false);
  decoder.start(stream);
  Rows rows;
  for (std::vector<uint64_t> words; rows.size() < height;) {
    words.assign((width + 63) / 64, 0);
    if (!decoder.read(words.data())) {
      break;
    }
    assert_true(width % 64 == 0 || words.back() >> width % 64 == 0);
    Bytes &row = rows.emplace_back(width);
    for (int64_t x = 0; x < width; ++x) {
      row[x] = words[x / 64] >> x % 64 & 1;
    }
  }
  return rows;
}

// Each row is the one above with some stretches painted over, which brings up every mode.
Rows random_rows(std::mt19937 &random, size_t width, size_t height) {
  Rows rows(height, Bytes(width));
  const size_t longest = 1 + random() % 12;
  for (size_t y = 0; y < height; ++y) {
    rows[y] = rows[y > 0 ? y - 1 : 0];
    for (size_t strokes = random() % (2 + width / 4); strokes > 0; --strokes) {
      const size_t x = random() % width;
      std::fill_n(&rows[y][x], std::min<size_t>(1 + random() % longest, width - x), random() % 2);
    }
  }
  return rows;
}

void runs_of_every_length_are_decoded(void **) {
  const TemporaryFolder folder;
  constexpr int kWidth = 10600;
  Rows rows;
  for (int run = 0; run < kWidth / 2; run += run < 130 ? 1 : 61) {
    std::fill_n(&rows.emplace_back(kWidth)[run], std::max(run, 1), 1);
    rows.emplace_back(kWidth);
  }
  assert_true(decode(encode(rows, folder / "a.tif"), kWidth, rows.size()) == rows);
}

void random_pages_are_decoded_and_then_end(void **) {
  const TemporaryFolder folder;
  std::mt19937 random(1);
  for (int width = 1; width <= 260; ++width) {
    const Rows rows = random_rows(random, width, 40);
    assert_true(decode(encode(rows, folder / "a.tif"), width, 41) == rows);
  }
}

void a_cut_stream_gives_only_true_rows(void **) {
  const TemporaryFolder folder;
  std::mt19937 random(2);
  const Rows rows = random_rows(random, 100, 30);
  Bytes stream = encode(rows, folder / "a.tif");
  for (stream.resize(stream.size() - 4); !stream.empty(); stream.pop_back()) {
    const Rows start = decode(stream, 100, rows.size());
    assert_true(start.size() < rows.size() && std::equal(start.begin(), start.end(), rows.begin()));
  }
}

void readers_heed_strips_bit_order_and_inversion(void **) {
  const TemporaryFolder folder;
  std::mt19937 random(3);
  const Rows rows = random_rows(random, 131, 25);
  for (const int photometric : {PHOTOMETRIC_MINISWHITE, PHOTOMETRIC_MINISBLACK}) {
    for (const int fill_order : {FILLORDER_MSB2LSB, FILLORDER_LSB2MSB}) {
      encode(rows, folder / "a.tif", photometric, fill_order, 7);
      const Page page = read_page(folder / "a.tif");
      for (size_t i = 0; i < page.bytes.size(); ++i) {
        assert_int_equal(page.bytes[i], rows[i / 131][i % 131] == photometric ? 255 : 0);
      }
    }
  }
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(runs_of_every_length_are_decoded),
      cmocka_unit_test(random_pages_are_decoded_and_then_end),
      cmocka_unit_test(a_cut_stream_gives_only_true_rows),
      cmocka_unit_test(readers_heed_strips_bit_order_and_inversion),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
