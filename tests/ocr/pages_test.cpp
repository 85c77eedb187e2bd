// Many pages: their order, ranges, callbacks, failures and cancellation.
#include <algorithm>

#include "ocr/ocr_call.hpp"

using namespace testing;

namespace {

std::string line_on(int64_t page) {
  return "This is sheet number " + std::to_string(20 + page) + "\n";
}

// The slices of one image, each with its own line.
struct NumberedPages {
  samples::Page first = page_of(line_on(0));
  int64_t count;

  explicit NumberedPages(int64_t pages) : count(pages) {
    for (int64_t page = 1; page < pages; ++page) {
      const samples::Page next = page_of(line_on(page));
      first.pixels.insert(first.pixels.end(), next.pixels.begin(), next.pixels.end());
    }
  }

  gpuimg_image image() {
    gpuimg_image stack = first.image();
    stack.depth = count;
    return stack;
  }
};

// Too wide for either engine.
gpuimg_image unreadable_page() {
  static std::vector<uint8_t> row(2000000, 255);
  gpuimg_image image;
  gpuimg_image_init(&image, sizeof image, row.data(), GPUIMG_U8, std::ssize(row), 1, 1);
  return image;
}

// What the callbacks saw.
struct Listener {
  std::vector<int64_t> pages;
  std::vector<std::string> texts;
  std::vector<int64_t> done;
  int64_t total = 0;
  size_t stop_at_page_call = 0;
  size_t stop_at_progress_call = 0;

  explicit Listener(OcrCall &call) {
    call.options.user_data = this;
    call.options.on_page = [](void *self, int64_t page, const gpuimg_document *document) -> int32_t {
      auto &heard = *static_cast<Listener *>(self);
      heard.pages.push_back(page);
      heard.texts.emplace_back(gpuimg_document_text(document));
      return heard.pages.size() == heard.stop_at_page_call;
    };
    call.options.progress = [](void *self, int64_t finished, int64_t all) -> int32_t {
      auto &heard = *static_cast<Listener *>(self);
      heard.done.push_back(finished);
      heard.total = all;
      return heard.done.size() == heard.stop_at_progress_call;
    };
  }
};

std::string many_lines(int count) {
  std::string text;
  for (int line = 0; line < count; ++line) {
    text += kOneLine;
  }
  return text;
}

void pages_come_in_order_behind_a_slow_one(void ** /*state*/) {
  const std::string long_text = many_lines(12);
  OcrCall call;
  const Listener heard(call);
  call.read({page_of(long_text).image(), NumberedPages(3).image()});
  expect_text(call.text(), long_text + "\f" + line_on(0) + "\f" + line_on(1) + "\f" + line_on(2));
  assert_true(heard.pages == std::vector<int64_t>({0, 1, 2, 3}));
  expect_text(heard.texts[2], line_on(1));
  assert_true(std::is_sorted(heard.done.begin(), heard.done.end()));
  assert_true(heard.done.back() == 4 && heard.total == 4);
}

void range_picks_each_page_once_and_keeps_its_number(void ** /*state*/) {
  OcrCall call;
  call.options.pages = "5-,2,2-3";
  call.read({NumberedPages(6).image()});
  expect_text(call.text(), line_on(1) + "\f" + line_on(2) + "\f" + line_on(4) + "\f" + line_on(5));
  assert_int_equal(call.element(GPUIMG_LEVEL_PAGE, 2).page, 4);
  assert_int_equal(call.element(GPUIMG_LEVEL_LINE, 3).page, 5);
  assert_true(call.report.number("pages") == 4);
}

void pages_may_go_to_the_callback_alone(void ** /*state*/) {
  OcrCall call;
  const Listener heard(call);
  NumberedPages numbered(2);
  const gpuimg_image image = numbered.image();
  expect_ok(gpuimg_ocr(nullptr, &image, 1, &call.options, nullptr, call.report), call.report);
  assert_true(heard.texts == std::vector({line_on(0), line_on(1)}));
}

void bad_page_costs_only_that_page(void ** /*state*/) {
  samples::Page page = page_of(kOneLine);
  OcrCall call;
  expect_error(call.run({page.image(), unreadable_page(), page.image()}), call.report, GPUIMG_ERROR_PARTIAL,
               "1 of 3 pages failed");
  expect_text(call.text(), std::string(kOneLine) + "\f\f" + kOneLine);
  expect_contains(call.element(GPUIMG_LEVEL_PAGE, 1).error, "page 2: it is 2000000 x 1");
  assert_null(call.element(GPUIMG_LEVEL_PAGE, 2).error);
  int64_t failed = 0;
  assert_int_equal(gpuimg_report_failure_count(call.report), 1);
  expect_contains(gpuimg_report_failure(call.report, 0, &failed), "at most 1048576");
  assert_int_equal(failed, 1);
}

void call_whose_pages_all_fail_has_their_error(void ** /*state*/) {
  OcrCall call;
  expect_error(call.run({unreadable_page(), unreadable_page()}), call.report, GPUIMG_ERROR_LIMIT, "page 1");
  assert_null(call.document.get());
}

void page_callback_cancels_and_is_not_called_again(void ** /*state*/) {
  OcrCall call;
  Listener heard(call);
  heard.stop_at_page_call = 2;
  expect_error(call.run({NumberedPages(8).image()}), call.report, GPUIMG_ERROR_CANCELLED, "page callback");
  assert_int_equal(heard.pages.size(), 2);
  assert_null(call.document.get());
}

void progress_callback_cancels_inside_a_page(void ** /*state*/) {
  samples::Page page = page_of(many_lines(100));  // far longer than the time between two callbacks
  OcrCall call(GPUIMG_ENGINE_TESSERACT);
  Listener heard(call);
  heard.stop_at_progress_call = 2;  // the first comes before any page
  expect_error(call.run({page.image()}), call.report, GPUIMG_ERROR_CANCELLED, "progress callback");
  assert_true(heard.pages.empty());
  assert_true(heard.done == std::vector<int64_t>({0, 0}));
  expect_text(OcrCall(GPUIMG_ENGINE_TESSERACT).read({page_of(kOneLine).image()}), kOneLine);
}

void memory_limit_slows_a_call_until_one_page_exceeds_it(void ** /*state*/) {
  for (const int32_t engine : kEngines) {
    const auto room_for_one = make_context(0, engine == GPUIMG_ENGINE_FAST ? 2 << 20 : 60 << 20);
    OcrCall call(engine);
    call.context = room_for_one.get();
    expect_text(call.read({NumberedPages(2).image()}), line_on(0) + "\f" + line_on(1));
    const auto no_room = make_context(0, 1 << 18);
    call.context = no_room.get();
    expect_error(call.run({NumberedPages(2).image()}), call.report, GPUIMG_ERROR_LIMIT, "memory limit is");
  }
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(pages_come_in_order_behind_a_slow_one),
      cmocka_unit_test(range_picks_each_page_once_and_keeps_its_number),
      cmocka_unit_test(pages_may_go_to_the_callback_alone),
      cmocka_unit_test(bad_page_costs_only_that_page),
      cmocka_unit_test(call_whose_pages_all_fail_has_their_error),
      cmocka_unit_test(page_callback_cancels_and_is_not_called_again),
      cmocka_unit_test(progress_callback_cancels_inside_a_page),
      cmocka_unit_test(memory_limit_slows_a_call_until_one_page_exceeds_it),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
