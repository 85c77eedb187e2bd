#include <cmath>
#include <numeric>

#include "io/tiff_bytes.hpp"

#include "io/files.hpp"

namespace testing {
namespace {

std::vector<Page> decode_all(const std::string &contents) {
  const TemporaryFolder folder;
  write_file(folder / "a.tif", contents);
  const Reader reader = open_reader({folder / "a.tif"});
  std::vector<Page> pages(gpuimg_reader_page_count(reader.get()));
  for (int64_t i = 0; i < std::ssize(pages); ++i) {
    pages[i] = read_page(reader, i);
  }
  return pages;
}

Page decode(uint32_t width, uint32_t height, Tags tags, const std::vector<Bytes> &blocks) {
  tags.insert({{kWidth, {width}}, {kHeight, {height}}});
  return decode_all(TiffBytes({{tags, blocks}}).text()).at(0);
}

void few_bits_are_spread_over_0_to_255(void **) {
  assert_true(decode(9, 2, {{kBits, {1}}}, {{0xA0, 0x80, 0x01, 0x00}}).bytes ==
              Bytes({255, 0, 255, 0, 0, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 255, 0}));
  assert_true(decode(3, 2, {{kBits, {2}}}, {{0x18, 0xE4}}).bytes == Bytes({0, 85, 170, 255, 170, 85}));
  assert_true(decode(3, 1, {{kBits, {4}}}, {{0x1F, 0x80}}).bytes == Bytes({17, 255, 136}));
}

void deep_samples_keep_their_values(void **) {
  assert_true(decode(3, 1, {{kBits, {12}}}, {{0x12, 0x3F, 0xFF, 0x00, 0x10}}).bytes ==
              bytes_of<uint16_t>({0x123, 0xFFF, 1}));
  assert_true(decode(1, 1, {{kBits, {16}}}, {{0x12, 0x34}}).bytes == bytes_of<uint16_t>({0x1234}));
}

void half_floats_become_floats(void **) {
  const Page page = decode(4, 1, {{kBits, {16}}, {kSampleFormat, {3}}}, {{0x3C, 0, 0xC1, 0, 0, 1, 0x7C, 0}});
  assert_int_equal(page.type, GPUIMG_F32);
  assert_true(page.bytes == bytes_of<float>({1, -2.5, 0x1p-24, INFINITY}));
}

void min_is_white_is_inverted_but_not_its_alpha(void **) {
  assert_true(decode(2, 1, {{kPhotometric, {0}}, {kBits, {1}}}, {{0x80}}).bytes == Bytes({0, 255}));
  assert_true(decode(1, 1, {{kPhotometric, {0}}, {kBits, {12}}}, {{0x00, 0x10}}).bytes ==
              bytes_of<uint16_t>({4094}));
  assert_true(decode(1, 1, {{kPhotometric, {0}}, {kSamples, {2}}, {kExtraSamples, {2}}}, {{5, 9}}).bytes ==
              Bytes({250, 9}));
}

void palettes_give_rgb_or_grey(void **) {
  const auto with_map = [](const std::vector<uint32_t> &map) {
    return decode(2, 1, {{kPhotometric, {3}}, {kBits, {1}}, {kColourMap, map}}, {{0x80}}).bytes;
  };
  assert_true(with_map({0x0101, 0x0202, 0x0303, 0x0404, 0x0505, 0x0606}) == Bytes({2, 4, 6, 1, 3, 5}));
  assert_true(with_map({0xFFFF, 0, 0xFFFF, 0, 0xFFFF, 0}) == Bytes({0, 255}));
}

void planes_are_interleaved(void **) {
  assert_true(
      decode(2, 1, {{kPhotometric, {2}}, {kSamples, {3}}, {kPlanar, {2}}}, {{1, 2}, {3, 4}, {5, 6}}).bytes ==
      Bytes({1, 3, 5, 2, 4, 6}));
}

void tiles_are_cut_at_the_edges(void **) {
  Bytes tile(256);
  std::iota(tile.begin(), tile.end(), 0);
  const Page page =
      decode(18, 17, {{kTileWidth, {16}}, {kTileHeight, {16}}}, {tile, Bytes(256, 1), Bytes(256, 2), tile});
  for (int y = 0; y < 17; ++y) {
    for (int x = 0; x < 18; ++x) {
      assert_int_equal(page.bytes[y * 18 + x], x / 16 == y / 16 ? y % 16 * 16 + x % 16 : 1 + y / 16);
    }
  }
}

void cmyk_and_ycbcr_become_rgb(void **) {
  assert_true(decode(1, 1, {{kPhotometric, {5}}, {kSamples, {4}}}, {{255, 0, 155, 51}}).bytes ==
              Bytes({0, 204, 80}));
  const Page page =
      decode(2, 2, {{kPhotometric, {6}}, {kSamples, {3}}, {kSubsampling, {2, 2}}, {kOrientation, {4}}},
             {{10, 20, 30, 40, 128, 128}});
  assert_true(page.bytes == Bytes({30, 30, 30, 40, 40, 40, 10, 10, 10, 20, 20, 20}));
}

void premultiplied_alpha_is_divided_out(void **) {
  const Page page = decode(2, 1, {{kSamples, {2}}, {kExtraSamples, {1}}}, {{20, 51, 0, 0}});
  assert_true(page.has_alpha && page.bytes == Bytes({100, 51, 0, 0}));
}

void all_eight_orientations_are_applied(void **) {
  const std::vector<Bytes> upright = {{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                                      {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                                      {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  for (uint32_t orientation = 1; orientation <= 8; ++orientation) {
    const Page page = decode(3, 2, {{kOrientation, {orientation}}}, {upright[0]});
    assert_int_equal(page.width, orientation < 5 ? 3 : 2);
    assert_true(page.bytes == upright[orientation - 1]);
  }
}

void thumbnails_are_no_pages(void **) {
  const TiffPage thumbnail{{{kWidth, {1}}, {kHeight, {1}}, {kSubfileType, {1}}}, {{9}}};
  const TiffPage full{{{kWidth, {2}}, {kHeight, {1}}}, {{1, 2}}};
  const std::vector<Page> pages = decode_all(TiffBytes({thumbnail, full, thumbnail, full}).text());
  assert_true(pages == std::vector<Page>(2, {GPUIMG_U8, 2, 1, 1, {1, 2}}));
  assert_true(decode_all(TiffBytes({thumbnail}).text()).at(0).bytes == Bytes{9});
}

void a_stack_with_one_directory_has_all_its_slices(void **) {
  for (const std::string text : {"ImageJ=1.54\nimages=3\n", R"({"shape": [3, 1, 2], "truncated": true})"}) {
    const Tags tags = {
        {kWidth, {2}}, {kHeight, {1}}, {kDescription, {text.data(), text.data() + text.size() + 1}}};
    const std::vector<Page> pages = decode_all(TiffBytes({{tags, {{1, 2, 3, 4, 5, 6}}}}).text());
    assert_int_equal(pages.size(), 3);
    assert_true(pages[2].bytes == Bytes({5, 6}));
  }
}

void kinds_that_are_not_read_are_refused(void **) {
  const TemporaryFolder folder;
  const Report report;
  const std::vector<std::pair<Tags, const char *>> cases = {
      {{{kBits, {64}}}, "64-bit integer"},
      {{{kBits, {64}}, {kSampleFormat, {6}}}, "complex"},
      {{{kPhotometric, {8}}, {kSamples, {3}}}, "colour space"},
      {{{kCompression, {34712}}}, "compression scheme 34712"}};
  for (auto [tags, cause] : cases) {
    tags.insert({{kWidth, {1}}, {kHeight, {1}}});
    write_file(folder / "a.tif", TiffBytes({{tags, {Bytes(8)}}}).text());
    expect_error(try_read_all(folder / "a.tif", report), report, GPUIMG_ERROR_UNSUPPORTED, cause);
  }
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(few_bits_are_spread_over_0_to_255),
      cmocka_unit_test(deep_samples_keep_their_values),
      cmocka_unit_test(half_floats_become_floats),
      cmocka_unit_test(min_is_white_is_inverted_but_not_its_alpha),
      cmocka_unit_test(palettes_give_rgb_or_grey),
      cmocka_unit_test(planes_are_interleaved),
      cmocka_unit_test(tiles_are_cut_at_the_edges),
      cmocka_unit_test(cmyk_and_ycbcr_become_rgb),
      cmocka_unit_test(premultiplied_alpha_is_divided_out),
      cmocka_unit_test(all_eight_orientations_are_applied),
      cmocka_unit_test(thumbnails_are_no_pages),
      cmocka_unit_test(a_stack_with_one_directory_has_all_its_slices),
      cmocka_unit_test(kinds_that_are_not_read_are_refused),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
