// Files from other programs' test suites, each checked against a twin that holds the same picture.
#include "io/files.hpp"

namespace testing {
namespace {

Page read_sample(const std::string &name) {
  return read_page(data_path("formats/") + name);
}

void every_sample_file_is_read(void **) {
  const std::string root = data_path("formats");
  const Report report;
  int count = 0;
  for (const auto &entry : std::filesystem::recursive_directory_iterator(root)) {
    const std::string extension = entry.path().extension().string();
    if (extension.starts_with(".tif") || extension == ".png" || extension == ".jpg") {
      expect_ok(try_read_all(entry.path().string(), report), report);
      ++count;
    }
  }
  assert_true(count > 100);
}

void tiff_pixels_equal_those_of_pnm_twins(void **) {
  const std::string root = data_path("formats/libtiff/");
  for (const auto &[name, twin] : {std::pair{"minisblack-1c-8b", ".pgm"}, std::pair{"rgb-3c-8b", ".ppm"}}) {
    const Page page = read_page(root + name + ".tiff");
    assert_true(read_file(root + name + twin).ends_with(std::string(page.bytes.begin(), page.bytes.end())));
  }
}

void compression_and_bigtiff_do_not_change_pixels(void **) {
  const Bytes plain = read_sample("pillow/hopper.tif").bytes;
  assert_true(read_sample("pillow/hopper_lzw.tif").bytes == plain);
  assert_true(read_sample("pillow/hopper_bigtiff.tif").bytes == plain);
  assert_true(read_sample("pillow/16bit.deflate.tif").bytes == read_sample("pillow/16bit.cropped.tif").bytes);
}

void interlaced_png_equals_plain(void **) {
  for (const std::string kind :
       {"0g01", "0g02", "0g04", "0g08", "0g16", "2c08", "2c16", "3p01", "3p04", "3p08", "4a08", "6a16"}) {
    assert_true(read_sample("pngsuite/basi" + kind + ".png") == read_sample("pngsuite/basn" + kind + ".png"));
  }
}

void png_transparency_becomes_alpha(void **) {
  const Page page = read_sample("pngsuite/tbbn3p08.png");
  assert_true(page.has_alpha && page.channels == 4);
  assert_int_equal(page.bytes[3], 0);
  assert_int_equal(page.bytes[(16 * 32 + 16) * 4 + 3], 255);
}

// These are not quite the same picture; a wrong turn differs by over 20.
void turned_fax_pages_come_out_upright_and_bilevel(void **) {
  const Page upright = read_sample("pillow/g4_orientation_1.tif");
  assert_true(
      std::all_of(upright.bytes.begin(), upright.bytes.end(), [](int v) { return v == 0 || v == 255; }));
  for (const std::string turn : {"2", "3", "4", "5", "6", "8"}) {
    assert_true(mean_difference(read_sample("pillow/g4_orientation_" + turn + ".tif"), upright) < 1);
  }
}

// Each photograph shows its own number, so they differ a little; a wrong turn differs by over 70.
void exif_orientation_is_applied(void **) {
  const Page upright = read_sample("exif/Landscape_1.jpg");
  for (const std::string turn : {"2", "3", "4", "5", "6", "7", "8"}) {
    assert_true(mean_difference(read_sample("exif/Landscape_" + turn + ".jpg"), upright) < 5);
  }
}

void cmyk_jpeg_equals_its_tiff_twin(void **) {
  const Page jpeg = read_sample("pillow/pil_sample_cmyk.jpg");
  assert_true(mean_difference(jpeg, read_sample("pillow/tiff_strip_cmyk_jpeg.tif")) < 1);
}

void a_cut_progressive_jpeg_is_an_error(void **) {
  const std::string whole = read_file(data_path("formats/jpeg/flower_420_progressive.jpg"));
  const TemporaryFolder folder;
  const Report report;
  write_file(folder / "a.jpg", whole.substr(0, whole.size() / 2));
  expect_error(try_read_all(folder / "a.jpg", report), report, GPUIMG_ERROR_FORMAT, "Premature end");
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(every_sample_file_is_read),
      cmocka_unit_test(tiff_pixels_equal_those_of_pnm_twins),
      cmocka_unit_test(compression_and_bigtiff_do_not_change_pixels),
      cmocka_unit_test(interlaced_png_equals_plain),
      cmocka_unit_test(png_transparency_becomes_alpha),
      cmocka_unit_test(turned_fax_pages_come_out_upright_and_bilevel),
      cmocka_unit_test(exif_orientation_is_applied),
      cmocka_unit_test(cmyk_jpeg_equals_its_tiff_twin),
      cmocka_unit_test(a_cut_progressive_jpeg_is_an_error),
  };
  // As a whole, since skipping a test jumps past the destructors of its arguments.
  if (const char *root = std::getenv("GPUIMG_TEST_DATA"); root == nullptr || *root == '\0') {
    std::puts("skipped: GPUIMG_TEST_DATA is not set");
    return 77;
  }
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
