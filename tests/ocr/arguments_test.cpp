// Wrong arguments are refused, with their cause, before any work.
#include <cmath>

#include "ocr/ocr_call.hpp"

using namespace testing;

namespace {

// `spoil` changes a call on three good pages.
void expect_refusal(const std::function<void(OcrCall &, gpuimg_image &)> &spoil, gpuimg_status status,
                    const std::string &cause) {
  static samples::Page page = page_of(kOneLine);
  gpuimg_image last = page.image();
  OcrCall call;
  bool started = false;
  call.options.user_data = &started;
  call.options.progress = [](void *flag, int64_t, int64_t) -> int32_t {
    return *static_cast<bool *>(flag) = true;
  };
  spoil(call, last);
  expect_error(call.run({page.image(), page.image(), last}), call.report, status, cause);
  assert_null(call.document.get());
  assert_false(started);
}

template <class Field, class Value>
void expect_bad_option(Field gpuimg_ocr_options::*field, Value value, const std::string &cause,
                       gpuimg_status status = GPUIMG_ERROR_ARGUMENT) {
  expect_refusal([&](OcrCall &call, gpuimg_image &) { call.options.*field = value; }, status, cause);
}

void expect_bad_variable(const char *variable, const std::string &cause,
                         gpuimg_status status = GPUIMG_ERROR_ARGUMENT) {
  expect_refusal([&](OcrCall &call, gpuimg_image &) { call.variables = {variable}; }, status, cause);
}

void missing_pages_or_results_are_refused(void ** /*state*/) {
  samples::Page page = page_of(kOneLine);
  const gpuimg_image image = page.image();
  const Report report;
  auto *document = reinterpret_cast<gpuimg_document *>(&page);
  expect_error(gpuimg_ocr(nullptr, nullptr, 1, nullptr, &document, report), report, GPUIMG_ERROR_ARGUMENT,
               "pages is null");
  assert_null(document);
  expect_error(gpuimg_ocr(nullptr, &image, 0, nullptr, &document, report), report, GPUIMG_ERROR_ARGUMENT,
               "page_count is 0");
  expect_error(gpuimg_ocr(nullptr, &image, 1, nullptr, nullptr, report), report, GPUIMG_ERROR_ARGUMENT,
               "document is null");
  expect_error(gpuimg_ocr_file(nullptr, nullptr, nullptr, &document, report), report, GPUIMG_ERROR_ARGUMENT,
               "reader");
}

void bad_image_is_named_by_its_place(void ** /*state*/) {
  expect_refusal([](OcrCall &, gpuimg_image &image) { image.data = nullptr; }, GPUIMG_ERROR_ARGUMENT,
                 "pages[2].data");
  expect_refusal([](OcrCall &, gpuimg_image &image) { image.y_stride = 5; }, GPUIMG_ERROR_ARGUMENT,
                 "pages[2].y_stride");
  expect_refusal([](OcrCall &, gpuimg_image &image) { image.memory = GPUIMG_MEMORY_CUDA; },
                 GPUIMG_ERROR_UNSUPPORTED, "pages[2] is in device memory");
  expect_refusal(
      [](OcrCall &, gpuimg_image &image) {
        gpuimg_image_init(&image, sizeof image, image.data, GPUIMG_U8, 10, 10, 4);
      },
      GPUIMG_ERROR_ARGUMENT, "pages[2] has 4 colour channels");
}

void bad_page_ranges_are_refused(void ** /*state*/) {
  for (const char *ranges : {"", "0", "-2", "1,", "a", "1-2-3", "1 2", "1--2", "99999999999999999999"}) {
    expect_bad_option(&gpuimg_ocr_options::pages, ranges, "no page number");
  }
  expect_bad_option(&gpuimg_ocr_options::pages, "3-1", "backwards");
  expect_bad_option(&gpuimg_ocr_options::pages, "2-4", "the last page is 3");
  expect_bad_option(&gpuimg_ocr_options::pages, "4-", "the last page is 3");
}

void bad_numbers_are_refused(void ** /*state*/) {
  for (const int32_t mode : {-1, 0, 2, 14}) {
    expect_bad_option(&gpuimg_ocr_options::page_mode, mode, "page mode is " + std::to_string(mode));
  }
  for (const double dpi : {double{NAN}, double{INFINITY}, -300.0, 0.5, 1e10}) {
    expect_bad_option(&gpuimg_ocr_options::dpi, dpi, "dpi is");
  }
  expect_bad_option(&gpuimg_ocr_options::engine, 3, "engine is 3");
}

void what_the_named_engine_cannot_do_is_unsupported(void ** /*state*/) {
  expect_refusal(
      [](OcrCall &call, gpuimg_image &) {
        call.options.engine = GPUIMG_ENGINE_FAST;
        call.options.page_mode = 9;
      },
      GPUIMG_ERROR_UNSUPPORTED, "only Tesseract has the page mode 9");
  expect_refusal(
      [](OcrCall &call, gpuimg_image &) {
        call.options.engine = GPUIMG_ENGINE_TESSERACT;
        call.options.device = "cuda";
      },
      GPUIMG_ERROR_UNSUPPORTED, "Tesseract runs only on the CPU");
}

void bad_variables_are_refused(void ** /*state*/) {
  expect_bad_option(&gpuimg_ocr_options::variable_count, 1, "variables is null");
  expect_bad_variable(nullptr, "variables[0] is null");
  expect_bad_variable("load_system_dawg", "NAME=VALUE");
  expect_bad_variable("no_such_thing=1", "no variable called 'no_such_thing'");
  expect_bad_variable("load_system_dawg=maybe", "0 or 1");
  expect_bad_variable("textord_min_xheight=1.5", "a whole number");
  expect_bad_variable("textord_min_linesize=2,5", "a number");
}

void variables_that_write_files_or_open_windows_are_refused(void ** /*state*/) {
  for (const char *variable :
       {"debug_file=log", "tessedit_dump_pageseg_images=1", "textord_show_blobs=1",
        "tessedit_write_params_to_file=list", "interactive_display_mode=1", "tessedit_train_from_boxes=1"}) {
    expect_bad_variable(variable, "debugging or training", GPUIMG_ERROR_UNSUPPORTED);
  }
  expect_bad_variable("tessedit_pageseg_mode=6", "--psm", GPUIMG_ERROR_UNSUPPORTED);
}

void document_getters_survive_bad_arguments(void ** /*state*/) {
  OcrCall call;
  call.read({page_of("").image()});
  const gpuimg_document *document = call.document.get();
  gpuimg_element element;
  const size_t size = sizeof element;
  assert_string_equal(gpuimg_document_text(nullptr), "");
  assert_int_equal(gpuimg_document_count(nullptr, 0), 0);
  assert_int_equal(call.count(-1) + call.count(5), 0);
  assert_int_equal(gpuimg_document_element(nullptr, 0, 0, &element, size), GPUIMG_ERROR_ARGUMENT);
  assert_int_equal(gpuimg_document_element(document, 0, -1, &element, size), GPUIMG_ERROR_ARGUMENT);
  assert_int_equal(gpuimg_document_element(document, 0, 1, &element, size), GPUIMG_ERROR_ARGUMENT);
  assert_int_equal(gpuimg_document_element(document, 0, 0, nullptr, size), GPUIMG_ERROR_ARGUMENT);
  gpuimg_document_destroy(nullptr);
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(missing_pages_or_results_are_refused),
      cmocka_unit_test(bad_image_is_named_by_its_place),
      cmocka_unit_test(bad_page_ranges_are_refused),
      cmocka_unit_test(bad_numbers_are_refused),
      cmocka_unit_test(what_the_named_engine_cannot_do_is_unsupported),
      cmocka_unit_test(bad_variables_are_refused),
      cmocka_unit_test(variables_that_write_files_or_open_windows_are_refused),
      cmocka_unit_test(document_getters_survive_bad_arguments),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
