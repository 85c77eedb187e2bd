// One page: its text, its structure, and the forms in which its pixels may come.
#include <algorithm>
#include <cmath>
#include <limits>

#include "ocr/ocr_call.hpp"

using namespace testing;

namespace {

int32_t engine_of(void **state) {
  return *static_cast<const int32_t *>(*state);
}

void text_is_read_with_every_default(void ** /*state*/) {
  samples::Page page = page_of(kOneLine);
  const gpuimg_image image = page.image();
  gpuimg_document *document = nullptr;
  unsetenv("GPUIMG_DEVICE");
  assert_int_equal(gpuimg_ocr(nullptr, &image, 1, nullptr, &document, nullptr), GPUIMG_OK);
  assert_string_equal(gpuimg_document_text(document), kOneLine);
  gpuimg_document_destroy(document);
}

void report_names_engine_device_and_time(void ** /*state*/) {
  OcrCall call(GPUIMG_ENGINE_TESSERACT);
  call.read({page_of(kOneLine).image()});
  expect_text(call.report.text("engine"), "tesseract");
  expect_text(call.report.text("device"), "cpu");
  expect_contains(call.report.text("reason"), "only on the CPU");
  assert_false(call.report.text("device_name").empty());
  assert_true(call.report.number("pages") == 1);
  assert_true(call.report.number("compute_ms") > 0);
  assert_true(call.report.number("compute_ms") <= call.report.number("total_ms"));
}

void expect_children_inside(const OcrCall &call, int32_t level) {
  int64_t next_child = 0;
  for (int64_t index = 0; index < call.count(level); ++index) {
    const gpuimg_element parent = call.element(level, index);
    assert_int_equal(parent.first_child, next_child);
    assert_true(parent.child_count > 0);
    for (; next_child < parent.first_child + parent.child_count; ++next_child) {
      const gpuimg_element child = call.element(level + 1, next_child);
      assert_int_equal(child.parent, index);
      assert_int_equal(child.page, parent.page);
      assert_true(child.left >= parent.left && child.left + child.width <= parent.left + parent.width);
      assert_true(child.top >= parent.top && child.top + child.height <= parent.top + parent.height);
      expect_contains(parent.text, child.text);
    }
  }
  assert_int_equal(next_child, call.count(level + 1));
}

void elements_nest_and_lie_on_the_ink(void **state) {
  samples::Page page =
      page_of("The harbour was quiet before dawn\nand the boats had not returned.\n\n\n\nSeven came home.\n");
  OcrCall call(engine_of(state));
  call.read({page.image(), page.image()});
  assert_int_equal(call.count(GPUIMG_LEVEL_PARAGRAPH), 4);
  assert_int_equal(call.count(GPUIMG_LEVEL_LINE), 6);
  assert_int_equal(call.count(GPUIMG_LEVEL_WORD), 30);
  for (int32_t level = GPUIMG_LEVEL_PAGE; level < GPUIMG_LEVEL_WORD; ++level) {
    expect_children_inside(call, level);
  }
  const gpuimg_element whole = call.element(GPUIMG_LEVEL_PAGE, 1);
  assert_true(whole.parent == -1 && whole.width == page.width && whole.height == page.height);
  assert_true(whole.error == nullptr && whole.source == nullptr);
  assert_string_equal(call.element(GPUIMG_LEVEL_LINE, 1).text, "and the boats had not returned.");

  const gpuimg_element word = call.element(GPUIMG_LEVEL_WORD, 12);
  assert_string_equal(word.text, "Seven");
  assert_true(std::abs(word.left - samples::Page::kMargin) <= 2);
  constexpr int kBaseline = samples::Page::kMargin + 5 * samples::Page::kLinePitch;
  assert_true(std::abs(word.top + word.height - kBaseline) <= 3);
  assert_true(word.confidence > 80 && word.confidence <= 100);
  const double sum = word.confidence + call.element(GPUIMG_LEVEL_WORD, 13).confidence +
                     call.element(GPUIMG_LEVEL_WORD, 14).confidence;
  assert_true(std::abs(call.element(GPUIMG_LEVEL_LINE, 2).confidence - sum / 3) < 1e-9);
}

void rule_across_the_page_is_no_word(void **state) {
  samples::Page page = page_of(std::string(kOneLine) + "\n\n\n" + kOneLine);
  const std::ptrdiff_t row = page.width;
  std::fill_n(page.pixels.begin() + 220 * row, 4 * row, 0);
  OcrCall call(engine_of(state));
  call.read({page.image()});
  assert_int_equal(call.count(GPUIMG_LEVEL_BLOCK), 2);
  assert_int_equal(call.count(GPUIMG_LEVEL_WORD), 10);
}

void blank_and_tiny_pages_have_no_words(void **state) {
  samples::Page page = page_of("\n\n");
  gpuimg_image dot = page.image();
  dot.width = 1;
  dot.height = 1;
  OcrCall call(engine_of(state));
  expect_text(call.read({page.image(), dot}), "\f");
  assert_int_equal(call.count(GPUIMG_LEVEL_PAGE), 2);
  assert_int_equal(call.count(GPUIMG_LEVEL_BLOCK), 0);
}

// Reads the page with each pixel replaced by the samples of ink or of paper.
template <class T>
void expect_readable(int32_t type, const std::vector<T> &ink, const std::vector<T> &paper,
                     bool alpha = false) {
  const samples::Page page = page_of(kOneLine);
  std::vector<T> pixels;
  for (const uint8_t pixel : page.pixels) {
    const std::vector<T> &colour = pixel == 0 ? ink : paper;
    pixels.insert(pixels.end(), colour.begin(), colour.end());
  }
  gpuimg_image image;
  gpuimg_image_init(&image, sizeof image, pixels.data(), type, page.width, page.height,
                    static_cast<int32_t>(ink.size()));
  image.has_alpha = alpha ? 1 : 0;
  for (const int32_t engine : kEngines) {
    expect_text(OcrCall(engine).read({image}), kOneLine);
  }
}

void every_sample_type_is_read_whatever_its_range(void ** /*state*/) {
  constexpr double kHuge = std::numeric_limits<double>::max();
  expect_readable<uint8_t>(GPUIMG_U8, {40}, {200});
  expect_readable<uint8_t>(GPUIMG_U8, {0, 0, 120}, {250, 240, 200});
  expect_readable<int8_t>(GPUIMG_I8, {-100}, {100});
  expect_readable<uint16_t>(GPUIMG_U16, {5000}, {60000});
  expect_readable<uint16_t>(GPUIMG_U16, {10}, {200});
  expect_readable<int16_t>(GPUIMG_I16, {-1000}, {-900});
  expect_readable<uint32_t>(GPUIMG_U32, {0}, {4095});
  expect_readable<int32_t>(GPUIMG_I32, {INT32_MIN}, {INT32_MAX});
  expect_readable<float>(GPUIMG_F32, {0.1F}, {0.9F});
  expect_readable<float>(GPUIMG_F32, {0}, {NAN});
  expect_readable<float>(GPUIMG_F32, {-INFINITY}, {INFINITY});
  expect_readable<double>(GPUIMG_F64, {-kHuge}, {kHuge});
}

void transparent_pixels_are_white(void ** /*state*/) {
  expect_readable<uint8_t>(GPUIMG_U8, {0, 255}, {0, 0}, true);
  expect_readable<uint8_t>(GPUIMG_U8, {0, 0, 0, 255}, {0, 0, 0, 0}, true);
  expect_readable<uint16_t>(GPUIMG_U16, {0, 65535}, {0, 0}, true);
  expect_readable<float>(GPUIMG_F32, {0.2F, 0.2F, 0.2F, 1}, {0.2F, 0.2F, 0.2F, 0}, true);
}

void column_major_bottom_up_pixels_are_read(void ** /*state*/) {
  samples::Page page = page_of(kOneLine);
  std::vector<uint8_t> columns;
  for (int x = 0; x < page.width; ++x) {
    for (int y = page.height - 1; y >= 0; --y) {
      columns.push_back(page.pixels[y * page.width + x]);
    }
  }
  gpuimg_image image = page.image();
  image.data = columns.data();
  image.offset = page.height - 1;
  image.x_stride = page.height;
  image.y_stride = -1;
  expect_text(OcrCall().read({image}), kOneLine);
}

void page_mode_reaches_the_engine(void **state) {
  samples::Page page = page_of(std::string(kOneLine) + kOneLine);
  OcrCall call(engine_of(state));
  call.read({page.image()});
  assert_int_equal(call.count(GPUIMG_LEVEL_LINE), 2);
  call.options.page_mode = 13;  // the whole image is one line
  call.read({page.image()});
  assert_true(call.count(GPUIMG_LEVEL_LINE) < 2);
}

}  // namespace

#define ON_BOTH_ENGINES(test)                                     \
  {#test " (fast)", test, nullptr, nullptr, &engines.front()}, {  \
#test " (tesseract)", test, nullptr, nullptr, &engines.back() \
  }

int main() {
  auto engines = kEngines;
  const CMUnitTest tests[] = {
      cmocka_unit_test(text_is_read_with_every_default),
      cmocka_unit_test(report_names_engine_device_and_time),
      ON_BOTH_ENGINES(elements_nest_and_lie_on_the_ink),
      ON_BOTH_ENGINES(rule_across_the_page_is_no_word),
      ON_BOTH_ENGINES(blank_and_tiny_pages_have_no_words),
      cmocka_unit_test(every_sample_type_is_read_whatever_its_range),
      cmocka_unit_test(transparent_pixels_are_white),
      cmocka_unit_test(column_major_bottom_up_pixels_are_read),
      ON_BOTH_ENGINES(page_mode_reaches_the_engine),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
