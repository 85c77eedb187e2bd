// A call affects neither other calls nor the process around it.
#include <dlfcn.h>

#include <algorithm>
#include <clocale>
#include <future>
#include <locale>

#include "ocr/ocr_call.hpp"

using namespace testing;

namespace {

// One of Tesseract's process-wide variables. At this value no line is tall enough to be text.
constexpr const char *kHideAllText = "textord_min_xheight=500";

std::string read_with(const std::vector<const char *> &variables) {
  static samples::Page page = page_of(kOneLine);
  OcrCall call(GPUIMG_ENGINE_TESSERACT);
  call.variables = variables;
  return call.run({page.image()}) == GPUIMG_OK ? call.text() : call.report.message();
}

// First, while this process has no other thread.
void one_thread_means_no_openmp_threads(void ** /*state*/) {
  const char *tasks = "/proc/self/task";
  if (!std::filesystem::exists(tasks)) {
    skip();
  }
  const auto count_threads = [&] { return std::distance(std::filesystem::directory_iterator(tasks), {}); };
  const auto before = count_threads();
  const auto context = make_context(1);
  OcrCall call(GPUIMG_ENGINE_TESSERACT);
  call.context = context.get();
  call.read({page_of(kOneLine).image()});
  assert_int_equal(count_threads(), before);
  assert_null(std::getenv("OMP_THREAD_LIMIT"));
}

void callers_openmp_setting_is_restored(void ** /*state*/) {
  read_with({});
  void *openmp = dlopen("libgomp.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (openmp == nullptr) {
    skip();
    return;
  }
  reinterpret_cast<void (*)(int)>(dlsym(openmp, "omp_set_max_active_levels"))(3);
  expect_text(read_with({}), kOneLine);
  assert_int_equal(reinterpret_cast<int (*)()>(dlsym(openmp, "omp_get_max_active_levels"))(), 3);
  dlclose(openmp);
}

void engine_variable_lasts_for_one_call(void ** /*state*/) {
  assert_true(read_with({"tessedit_char_blacklist=6"}).find('6') == std::string::npos);
  expect_text(read_with({}), kOneLine);
}

void process_wide_variable_lasts_for_one_call(void ** /*state*/) {
  for (int round = 0; round < 2; ++round) {
    expect_text(read_with({kHideAllText}), "");
    expect_text(read_with({}), kOneLine);
  }
}

void concurrent_calls_keep_their_own_process_wide_variables(void ** /*state*/) {
  const auto read_often = [](const std::vector<const char *> &variables, const std::string &wanted) {
    int right = 0;
    for (int round = 0; round < 10; ++round) {
      right += read_with(variables) == wanted ? 1 : 0;
    }
    return right;
  };
  auto hidden = std::async(std::launch::async, read_often, std::vector{kHideAllText}, "");
  auto plain = std::async(std::launch::async, read_often, std::vector<const char *>{}, kOneLine);
  assert_int_equal(hidden.get() + plain.get(), 20);
}

// The progress callback is called from inside Tesseract.
void callbacks_may_read_text_with_other_variables(void ** /*state*/) {
  static int nested = 0;
  static int right = 0;
  static const auto read_nested = [] {
    ++nested;
    right += read_with({kHideAllText}).empty() ? 1 : 0;
    return 0;
  };
  std::string text;
  for (int line = 0; line < 30; ++line) {
    text += kOneLine;
  }
  OcrCall call(GPUIMG_ENGINE_TESSERACT);
  call.options.progress = [](void *, int64_t, int64_t) -> int32_t { return read_nested(); };
  call.options.on_page = [](void *, int64_t, const gpuimg_document *) -> int32_t { return read_nested(); };
  expect_text(call.read({page_of(text).image()}), text);
  assert_true(nested >= 3);
  assert_int_equal(right, nested);
}

void nothing_is_printed(void ** /*state*/) {
  samples::Page page = page_of(kOneLine);
  gpuimg_image odd_resolution = page.image();
  odd_resolution.y_dpi = 5;
  gpuimg_image sliver = page.image();
  sliver.height = 1;
  OcrCall call(GPUIMG_ENGINE_TESSERACT);
  gpuimg_status status = GPUIMG_ERROR_INTERNAL;
  expect_text(printed_by([&] { status = call.run({odd_resolution, sliver, page_of("").image()}); }), "");
  expect_ok(status, call.report);
}

struct CommaForPoint : std::numpunct<char> {
  [[nodiscard]] char do_decimal_point() const override { return ','; }
  [[nodiscard]] char do_thousands_sep() const override { return '.'; }
  [[nodiscard]] std::string do_grouping() const override { return "\3"; }
};

void locale_with_a_decimal_comma_changes_nothing(void ** /*state*/) {
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new CommaForPoint));
  std::setlocale(LC_ALL, "de_DE.UTF-8");  // where it is installed
  const std::string with_variable = read_with({"textord_min_linesize=1.5"});
  const std::string without = read_with({});
  std::locale::global(before);
  expect_text(with_variable, kOneLine);
  expect_text(without, kOneLine);
}

}  // namespace

int main() {
  unsetenv("OMP_THREAD_LIMIT");
  const CMUnitTest tests[] = {
      cmocka_unit_test(one_thread_means_no_openmp_threads),
      cmocka_unit_test(callers_openmp_setting_is_restored),
      cmocka_unit_test(engine_variable_lasts_for_one_call),
      cmocka_unit_test(process_wide_variable_lasts_for_one_call),
      cmocka_unit_test(concurrent_calls_keep_their_own_process_wide_variables),
      cmocka_unit_test(callbacks_may_read_text_with_other_variables),
      cmocka_unit_test(nothing_is_printed),
      cmocka_unit_test(locale_with_a_decimal_comma_changes_nothing),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
