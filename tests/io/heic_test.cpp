// HEIC files that libheif encodes. AVIF, which Pillow writes, is in formats/test_formats.py.
#include <libheif/heif.h>

#include "io/files.hpp"

namespace testing {
namespace {

constexpr int kWidth = 96;
constexpr int kHeight = 64;

void expect_done(const heif_error &error) {
  assert_string_equal(error.message, "Success");
}

// Each image is flat, in one of `greys`. Skips the test where libheif has no encoder.
void write_heic(const std::string &path, int bits, const std::vector<int> &greys) {
  const Owned<heif_context, heif_context_free> context(heif_context_alloc());
  heif_encoder *found = nullptr;
  if (heif_context_get_encoder_for_format(context.get(), heif_compression_HEVC, &found).code !=
      heif_error_Ok) {
    skip();
  }
  const Owned<heif_encoder, heif_encoder_release> encoder(found);
  for (const int grey : greys) {
    heif_image *made = nullptr;
    expect_done(heif_image_create(kWidth, kHeight, heif_colorspace_YCbCr, heif_chroma_420, &made));
    const Owned<const heif_image, heif_image_release> image(made);
    for (const heif_channel channel : {heif_channel_Y, heif_channel_Cb, heif_channel_Cr}) {
      const int step = channel == heif_channel_Y ? 1 : 2;
      const int value = channel == heif_channel_Y ? grey : 1 << (bits - 1);
      expect_done(heif_image_add_plane(made, channel, kWidth / step, kHeight / step, bits));
      int stride = 0;
      uint8_t *plane = heif_image_get_plane(made, channel, &stride);
      if (bits == 8) {
        std::fill_n(plane, stride * kHeight / step, value);
      } else {
        std::fill_n(reinterpret_cast<uint16_t *>(plane), stride / 2 * kHeight / step, value);
      }
    }
    expect_done(heif_context_encode_image(context.get(), made, found, nullptr, nullptr));
  }
  expect_done(heif_context_write_to_file(context.get(), path.c_str()));
}

void each_image_is_a_page(void **) {
  const TemporaryFolder folder;
  write_heic(folder / "a.heic", 8, {60, 200});
  const Reader reader = open_reader({folder / "a.heic"});
  assert_int_equal(gpuimg_reader_page_count(reader.get()), 2);
  const Page page = read_page(reader, 1);
  assert_true(page.width == kWidth && page.height == kHeight && page.channels == 3);
  assert_in_range(page.bytes.back(), 198, 202);
  assert_in_range(read_page(reader, 0).bytes.back(), 58, 62);
}

void ten_bits_are_spread_over_sixteen(void **) {
  const TemporaryFolder folder;
  write_heic(folder / "a.heic", 10, {768});
  const Page page = read_page(folder / "a.heic");
  assert_int_equal(page.type, GPUIMG_U16);
  assert_in_range(page.values<uint16_t>().back(), 48800, 49600);
}

void a_cut_file_is_an_error(void **) {
  const TemporaryFolder folder;
  const Report report;
  write_heic(folder / "a.heic", 8, {60});
  const std::string whole = read_file(folder / "a.heic");
  write_file(folder / "a.heic", whole.substr(0, whole.size() - 9));
  expect_error(try_read_all(folder / "a.heic", report), report, GPUIMG_ERROR_FORMAT, "cut short or damaged");
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(each_image_is_a_page),
      cmocka_unit_test(ten_bits_are_spread_over_sixteen),
      cmocka_unit_test(a_cut_file_is_an_error),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
