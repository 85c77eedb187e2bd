#include <cmath>

#include "io/files.hpp"

namespace testing {
namespace {

Page with_alpha_and_dpi(Page page, bool has_alpha) {
  page.has_alpha = has_alpha;
  page.x_dpi = 300;
  page.y_dpi = 150;
  return page;
}

void tiff_keeps_every_type_channel_count_and_size(void **) {
  const TemporaryFolder folder;
  std::vector<Page> pages;
  for (int32_t type = GPUIMG_U8; type <= GPUIMG_I32; ++type) {
    for (int32_t channels = 1; channels <= 5; ++channels) {
      const Page page = random_page(type, 3 + type, 9 - channels, channels);
      pages.push_back(page);
      pages.push_back(with_alpha_and_dpi(page, channels > 1));
    }
  }
  pages.push_back(random_page(GPUIMG_U16, 1000, 1201));  // several strips
  assert_true(write_pages(folder / "a.tif", pages).empty());
  const Reader reader = open_reader({folder / "a.tif"});
  assert_int_equal(gpuimg_reader_page_count(reader.get()), pages.size());
  for (int64_t i = std::ssize(pages) - 1; i >= 0; --i) {
    assert_true(read_page(reader, i) == pages[i]);
  }
}

void png_keeps_8_and_16_bits_alpha_and_resolution(void **) {
  const TemporaryFolder folder;
  for (const int32_t type : {GPUIMG_U8, GPUIMG_U16}) {
    for (int32_t channels = 1; channels <= 4; ++channels) {
      const Page page = with_alpha_and_dpi(random_page(type, 37, 11, channels), channels % 2 == 0);
      assert_true(write_pages(folder / "a.PNG", {page}).empty());
      assert_true(read_page(folder / "a.PNG") == page);
    }
  }
}

void jpeg_keeps_a_smooth_image_and_its_resolution(void **) {
  const TemporaryFolder folder;
  for (const int32_t channels : {1, 3}) {
    Page page = with_alpha_and_dpi({GPUIMG_U8, 60, 40, channels}, false);
    for (int i = 0; i < 60 * 40 * channels; ++i) {
      page.bytes.push_back(i / channels % 60 * 2 + i % channels * 50);
    }
    write_pages(folder / "a.jpg", {page});
    const Page back = read_page(folder / "a.jpg");
    assert_true(mean_difference(back, page) < 1);
    assert_true(back.x_dpi == 300 && back.y_dpi == 150);
  }
}

void a_small_tiff_is_big_only_if_its_extension_says_so(void **) {
  const TemporaryFolder folder;
  const Page page = with_alpha_and_dpi(random_page(GPUIMG_U8, 1025, 1025, 3), false);
  for (const std::string name : {"a.tif", "a.btf"}) {
    write_pages(folder / name, {page, page});
    assert_int_equal(read_file(folder / name).substr(2, 2).find('+') != std::string::npos, name == "a.btf");
    assert_true(read_page(open_reader({folder / name}), 1) == page);
  }
}

void a_strided_stack_is_written_slice_by_slice(void **) {
  const TemporaryFolder folder;
  const Report report;
  Bytes samples = {1, 2, 3, 4, 5, 6, 7, 8};
  gpuimg_image stack;
  gpuimg_image_init(&stack, sizeof stack, samples.data(), GPUIMG_U8, 2, 2, 1);
  stack.depth = 2;
  stack.offset = 1;
  stack.x_stride = -1;
  const Writer writer = open_writer(folder / "a.tif");
  expect_ok(gpuimg_writer_write(writer.get(), &stack, report), report);
  expect_ok(gpuimg_writer_finish(writer.get(), report), report);
  assert_true(read_page(open_reader({folder / "a.tif"}), 1).bytes == Bytes({6, 5, 8, 7}));
}

void format_is_told_by_content(void **) {
  const TemporaryFolder folder;
  const Page page = random_page(GPUIMG_U8, 5, 4);
  write_pages(folder / "a.png", {page});
  std::filesystem::rename(folder / "a.png", folder / "a.tif");
  assert_true(read_page(folder / "a.tif") == page);
}

void grey_has_opencvs_weights_and_no_alpha(void **) {
  const TemporaryFolder folder;
  const Page page = with_alpha_and_dpi(random_page(GPUIMG_U8, 64, 64, 4), true);
  write_pages(folder / "a.png", {page});
  Page wanted = with_alpha_and_dpi({GPUIMG_U8, 64, 64}, false);
  for (size_t i = 0; i < page.bytes.size(); i += 4) {
    wanted.bytes.push_back(
        (9798 * page.bytes[i] + 19235 * page.bytes[i + 1] + 3735 * page.bytes[i + 2] + 16384) >> 15);
  }
  assert_true(read_page(folder / "a.png", true) == wanted);
}

void lost_depth_is_converted_and_told(void **) {
  const TemporaryFolder folder;
  const auto through_png = [&](int32_t type, const Bytes &bytes, const char *warning) {
    expect_contains(write_pages(folder / "a.png", {{type, 4, 1, 1, bytes}}), warning);
    return read_page(folder / "a.png").values<uint16_t>();
  };
  using Words = std::vector<uint16_t>;
  assert_true(through_png(GPUIMG_F32, bytes_of<float>({0.2F, 0.4F, 0, NAN}), "0 as black and 1 as white") ==
              Words({13107, 26214, 0, 0}));
  assert_true(through_png(GPUIMG_F64, bytes_of<double>({-5, -3, 5, INFINITY}),
                          "-5 as black and 5 as white") == Words({0, 13107, 65535, 65535}));
  assert_true(through_png(GPUIMG_I32, bytes_of<int32_t>({0, 7, 300, 9}), "signed 32-bit") ==
              Words({0, 7, 300, 9}));

  expect_contains(write_pages(folder / "a.jpg", {{GPUIMG_U16, 1, 1, 1, bytes_of<uint16_t>({100 * 257})}}),
                  "16-bit");
  assert_int_equal(read_page(folder / "a.jpg").bytes[0], 100);
}

void lost_alpha_is_laid_over_white_and_told(void **) {
  const TemporaryFolder folder;
  expect_contains(write_pages(folder / "a.jpg", {{GPUIMG_U8, 1, 1, 2, {0, 51}, true}}), "no alpha");
  assert_true(read_page(folder / "a.jpg").bytes == Bytes{204});
}

void thousands_of_files_are_one_sequence(void **) {
  const TemporaryFolder folder;
  const std::vector<Page> pages = {random_page(GPUIMG_U8, 3, 2), random_page(GPUIMG_F32, 2, 5)};
  write_pages(folder / "a.tif", pages);
  const Reader reader = open_reader(std::vector<std::string>(3000, folder / "a.tif"));
  assert_int_equal(gpuimg_reader_page_count(reader.get()), 6000);
  assert_int_equal(gpuimg_reader_page_file(reader.get(), 5997), 2998);
  assert_int_equal(gpuimg_reader_page_file(reader.get(), 6000), -1);
  assert_true(read_page(reader, 5997) == pages[1]);
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(tiff_keeps_every_type_channel_count_and_size),
      cmocka_unit_test(png_keeps_8_and_16_bits_alpha_and_resolution),
      cmocka_unit_test(jpeg_keeps_a_smooth_image_and_its_resolution),
      cmocka_unit_test(a_small_tiff_is_big_only_if_its_extension_says_so),
      cmocka_unit_test(a_strided_stack_is_written_slice_by_slice),
      cmocka_unit_test(format_is_told_by_content),
      cmocka_unit_test(grey_has_opencvs_weights_and_no_alpha),
      cmocka_unit_test(lost_depth_is_converted_and_told),
      cmocka_unit_test(lost_alpha_is_laid_over_white_and_told),
      cmocka_unit_test(thousands_of_files_are_one_sequence),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
