// What every call does beside its pixels: reports, progress, cancellation, limits.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "support/calls.hpp"

namespace {

using namespace testing;

void nulls_are_the_defaults(void ** /*state*/) {
  Job job({64, 64});
  Job plain({64, 64});
  job.edges = defaults(gpuimg_canny_options_init);
  expect_ok(job.canny(), job.report);
  assert_int_equal(gpuimg_canny(nullptr, &plain.in, &plain.out, nullptr, nullptr), GPUIMG_OK);
  assert_true(job.output.bytes() == plain.output.bytes());
  for (Job *each : {&job, &plain}) {
    Random random(2);
    std::vector<double> stripes(64);
    std::generate(stripes.begin(), stripes.end(), [&] { return random.real(50, 200); });
    each->input.fill([&](const Place &place) { return stripes[place.x] + random.real(0, 10); });
  }
  job.noise = defaults(gpuimg_denoise_options_init);
  expect_ok(job.denoise(), job.report);
  assert_int_equal(gpuimg_denoise(nullptr, &plain.in, &plain.out, nullptr, nullptr), GPUIMG_OK);
  assert_true(job.output.bytes() == plain.output.bytes());
  assert_true(largest_difference(job.input, job.output) > 0);
}

void a_report_tells_of_the_last_call_alone(void ** /*state*/) {
  Job job;
  job.edges.aperture = 4;
  assert_int_equal(job.canny(), GPUIMG_ERROR_ARGUMENT);
  expect_contains(gpuimg_report_json(job.report), "\"status\": 1");
  job.edges.aperture = 3;
  job.edges.device = "cpu";
  expect_ok(job.canny(), job.report);
  assert_string_equal(gpuimg_report_message(job.report), "");
  assert_string_equal(gpuimg_report_device(job.report), "cpu");
  assert_string_equal(gpuimg_report_reason(job.report), "it was asked for");
  assert_true(job.report.number("compute_ms") <= job.report.number("total_ms"));
  for (const char *key :
       {"\"device\"", "\"reason\"", "\"compute_ms\"", "\"total_ms\"", "\"low\"", "\"high\""}) {
    expect_contains(gpuimg_report_json(job.report), key);
  }
}

void the_reported_range_and_rms_reproduce_a_slice(void ** /*state*/) {
  Job stack({24, 16, 3, 1, GPUIMG_F32});
  expect_ok(stack.denoise(), stack.report);
  const std::vector<std::byte> whole = stack.output.bytes();
  stack.noise.range_min = stack.report.number("range_min");
  stack.noise.range_max = stack.report.number("range_max");
  stack.noise.rms = stack.report.number("rms");
  stack.output.set({5, 5}, -1);
  stack.in.depth = stack.out.depth = 1;
  expect_ok(stack.denoise(), stack.report);
  assert_true(stack.output.bytes() == whole);
}

void the_reported_thresholds_reproduce_the_first_frame(void ** /*state*/) {
  for (int variant = 0; variant < 8; ++variant) {
    Job job({300, 200, 2});
    job.edges.l2 = variant % 2;
    job.edges.sigma = variant / 2 % 2 == 1 ? 1.5 : 0;
    job.edges.quantiles = variant / 4;
    job.edges.low = 0;
    job.edges.high = 0.9 * job.edges.quantiles;
    expect_ok(job.canny(), job.report);
    const std::vector<std::byte> chosen = job.output.bytes();
    job.edges.quantiles = 0;
    job.edges.low = job.report.number("low");
    job.edges.high = job.report.number("high");
    job.in.depth = job.out.depth = 1;
    expect_ok(job.canny(), job.report);
    assert_true(job.edges.high > 0 && job.output.bytes() == chosen);
  }
}

struct Watcher {
  int64_t done = 0;
  int64_t total = 0;
  int calls = 0;
  int cancel_at = -1;
  bool rising = true;
};

int32_t watch(void *user_data, int64_t done, int64_t total) {
  Watcher &watcher = *static_cast<Watcher *>(user_data);
  watcher.rising = watcher.rising && done >= watcher.done && done <= total;
  watcher.done = done;
  watcher.total = total;
  return ++watcher.calls == watcher.cancel_at ? 1 : 0;
}

void progress_rises_to_its_total_within_one_image(void ** /*state*/) {
  Job job;
  Watcher watcher;
  job.noise.progress = watch;
  job.noise.user_data = &watcher;
  expect_ok(job.denoise(), job.report);
  assert_true(watcher.rising && watcher.done == watcher.total && watcher.calls >= 10);
}

void a_cancelled_call_stops_and_the_context_goes_on(void ** /*state*/) {
  Job job({24, 16, 40});
  Watcher watcher{.cancel_at = 3};
  job.edges.progress = job.noise.progress = watch;
  job.edges.user_data = job.noise.user_data = &watcher;
  expect_error(job.canny(), job.report, GPUIMG_ERROR_CANCELLED, "cancelled");
  assert_int_equal(watcher.calls, 3);
  watcher = {.cancel_at = 3};
  expect_error(job.denoise(), job.report, GPUIMG_ERROR_CANCELLED, "cancelled");
  assert_int_equal(watcher.calls, 3);
  watcher = {};
  expect_ok(job.canny(), job.report);
  assert_true(watcher.rising && watcher.done == 40 && watcher.total == 40);
}

void a_memory_limit_refuses_only_what_cannot_fit(void ** /*state*/) {
  auto options = defaults(gpuimg_context_options_init);
  options.device = "cpu";
  options.memory_limit = 1 << 20;
  const Context context = make_context(options);
  Job stack({100, 100, 6});
  Job unlimited({100, 100, 6});
  stack.noise.iterations = unlimited.noise.iterations = 3;
  unlimited.noise.device = "cpu";
  expect_ok(stack.denoise(context.get()), stack.report);
  expect_ok(unlimited.denoise(), unlimited.report);
  assert_true(stack.output.bytes() == unlimited.output.bytes());
  Job large({400, 400});
  expect_error(large.denoise(context.get()), large.report, GPUIMG_ERROR_LIMIT, "the memory limit is 1 MiB");
}

void the_environment_names_the_default_device_only(void ** /*state*/) {
  Job job;
  setenv("GPUIMG_DEVICE", "nonsense", 1);
  const gpuimg_status by_default = job.canny();
  const std::string message = job.report.message();
  job.edges.device = "cpu";
  const gpuimg_status named = job.canny();
  unsetenv("GPUIMG_DEVICE");
  assert_int_equal(by_default, GPUIMG_ERROR_ARGUMENT);
  expect_contains(message, "GPUIMG_DEVICE: there is no device called 'nonsense'");
  assert_int_equal(named, GPUIMG_OK);
}

void a_call_may_take_a_text_of_the_report_that_it_is_given(void ** /*state*/) {
  Job job;
  expect_ok(job.canny(), job.report);
  const std::string device = job.report.text("device");
  job.edges.device = gpuimg_report_device(job.report);
  expect_ok(job.canny(), job.report);
  assert_true(job.report.text("device") == device);

  expect_ok(gpuimg_ocr_languages(nullptr, nullptr, job.report), job.report);
  expect_ok(gpuimg_ocr_languages(nullptr, gpuimg_report_text(job.report, "tessdata_dir"), job.report),
            job.report);
  expect_contains(job.report.text("languages"), "eng");
}

// As a binding does when such a child exits.
void a_forked_child_that_closes_a_writer_leaves_it_to_its_parent(void ** /*state*/) {
  const TemporaryFolder folder;
  const Job job;
  gpuimg_writer *opened = nullptr;
  expect_ok(gpuimg_writer_open(nullptr, (folder / "slices/").c_str(), nullptr, &opened, job.report),
            job.report);
  const Owned<gpuimg_writer, gpuimg_writer_close> writer(opened);
  expect_ok(gpuimg_writer_write(opened, &job.in, job.report), job.report);
  const pid_t child = fork();
  if (child == 0) {
    gpuimg_writer_close(opened);
    _exit(0);
  }
  assert_int_equal(waitpid(child, nullptr, 0), child);
  expect_ok(gpuimg_writer_write(opened, &job.in, job.report), job.report);
  expect_ok(gpuimg_writer_finish(opened, job.report), job.report);
  assert_int_equal(std::distance(std::filesystem::directory_iterator(folder / "slices"), {}), 2);
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(nulls_are_the_defaults),
                              cmocka_unit_test(a_report_tells_of_the_last_call_alone),
                              cmocka_unit_test(the_reported_range_and_rms_reproduce_a_slice),
                              cmocka_unit_test(the_reported_thresholds_reproduce_the_first_frame),
                              cmocka_unit_test(progress_rises_to_its_total_within_one_image),
                              cmocka_unit_test(a_cancelled_call_stops_and_the_context_goes_on),
                              cmocka_unit_test(a_memory_limit_refuses_only_what_cannot_fit),
                              cmocka_unit_test(the_environment_names_the_default_device_only),
                              cmocka_unit_test(a_call_may_take_a_text_of_the_report_that_it_is_given),
                              cmocka_unit_test(a_forked_child_that_closes_a_writer_leaves_it_to_its_parent)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
