// How "auto" chooses, and what it does when the GPU fails. The mock driver is the only GPU.
#include "support/calls.hpp"

#include "devices/profiles.hpp"

namespace {

using namespace testing;

constexpr double kSlow = 1e5;

int clear_fault(void ** /*state*/) {
  return unsetenv("GPUIMG_MOCK_FAULT");
}

void expect_canny_on(const std::string &device, const Context &context, Job &job) {
  Job expected(job.input.shape());
  expected.edges.device = "cpu";
  expect_ok(expected.canny(), expected.report);
  expect_ok(job.canny(context.get()), job.report);
  assert_string_equal(gpuimg_report_device(job.report), device.c_str());
  assert_true(largest_difference(job.in.data == job.out.data ? job.input : job.output, expected.output) == 0);
}

// First, while no driver is loaded yet.
void a_small_job_loads_no_driver(void ** /*state*/) {
  static int asked = 0;
  const Machine machine;
  Job job;
  expect_canny_on("cpu", machine.context([](void *, const char *) {
    ++asked;
    return static_cast<const char *>(nullptr);
  }),
                  job);
  assert_int_equal(asked, 0);
  expect_contains(job.report.text("reason"), "less than waking a GPU");
}

void a_probe_can_keep_a_driver_from_being_loaded(void ** /*state*/) {
  const Machine machine;
  const Context context = machine.context([](void *, const char *) { return "it bites"; });
  Job job;
  job.edges.device = "opencl";
  expect_error(job.canny(context.get()), job.report, GPUIMG_ERROR_NO_DEVICE, "it bites");
}

void the_least_time_wins_with_start_up_counted(void ** /*state*/) {
  const Machine machine;
  machine.claim("cpu", "canny", 1000);
  machine.claim("opencl:0", "canny", 10, 500);
  Job job;
  expect_canny_on("opencl:0", machine.context(), job);
  expect_contains(job.report.text("reason"),
                  "expected 10 ms after a start-up of 500 ms on opencl:0, 1 s on cpu");
  machine.claim("opencl:0", "canny", 10, 1500);
  expect_canny_on("cpu", machine.context(), job);
}

void short_jobs_start_a_gpu_once_they_have_lost_its_start_up(void ** /*state*/) {
  const Machine machine;
  machine.claim("cpu", "canny", 100);
  machine.claim("opencl:0", "canny", 10, 400);
  const Context context = machine.context();
  for (int call = 0; call < 6; ++call) {
    Job job({24 + call, 16});
    expect_canny_on(call < 4 ? "cpu" : "opencl:0", context, job);
  }
}

void a_recurring_job_finds_out_that_a_profile_lies(void ** /*state*/) {
  const Machine machine;
  machine.claim("cpu", "canny", 1e-3);
  machine.claim("opencl:0", "canny", 1e-4);
  const Context context = machine.context();
  Job job;
  expect_canny_on("opencl:0", context, job);
  expect_canny_on("opencl:0", context, job);
  expect_canny_on("opencl:0", context, job);
  expect_canny_on("cpu", context, job);
}

void a_first_large_job_checks_and_times_the_gpu(void ** /*state*/) {
  const Machine machine;
  machine.claim("cpu", "canny", kSlow);
  Job job;
  expect_canny_on("opencl:0", machine.context(), job);
  assert_true(machine.has_profile("opencl:0", "canny"));
  assert_int_equal(job.report.text("reason").find("roughly"), std::string::npos);
}

void a_faulty_gpu_is_passed_over_and_gets_no_profile(void ** /*state*/) {
  for (const char *fault : {"build", "launch", "memory", "pixels"}) {
    const Machine machine;
    machine.claim("cpu", "canny", kSlow);
    setenv("GPUIMG_MOCK_FAULT", fault, 1);
    const Context context = machine.context();
    Job job;
    expect_canny_on("cpu", context, job);
    expect_contains(job.report.text("reason"), "opencl:0 failed: ");
    expect_contains(gpuimg_report_warning(job.report, 0), "opencl:0 failed: ");

    job.edges.device = "opencl:0";
    const gpuimg_status status = std::string(fault) == "memory" ? GPUIMG_ERROR_MEMORY : GPUIMG_ERROR_DEVICE;
    expect_error(job.canny(context.get()), job.report, status, "opencl:0: ");
    auto tune = defaults(gpuimg_tune_options_init);
    tune.device = "opencl:0";
    expect_error(gpuimg_tune(context.get(), &tune, job.report), job.report, status, "gets no profile");
    assert_false(machine.has_profile("opencl:0", "canny"));
  }
}

void a_profile_from_another_release_is_used_but_checked_again(void ** /*state*/) {
  const Machine machine;
  machine.claim("cpu", "canny", kSlow);
  machine.claim("opencl:0", "canny", 77, 0, "0.0.1");
  Job job;
  setenv("GPUIMG_MOCK_FAULT", "pixels", 1);
  expect_canny_on("cpu", machine.context(), job);
  unsetenv("GPUIMG_MOCK_FAULT");
  expect_canny_on("opencl:0", machine.context(), job);
  expect_contains(job.report.text("reason"), "77 ms on opencl:0");
}

// The file must never change: users have such profiles.
void a_version_1_profile_opens_whole(void ** /*state*/) {
  const Machine machine;
  machine.claim("cpu", "canny", kSlow);
  std::ifstream file(PROFILE_VERSION_1);
  machine.store("opencl:0", "canny", {std::istreambuf_iterator<char>(file), {}});
  Job job({30, 20});
  expect_canny_on("opencl:0", machine.context(), job);
  expect_contains(job.report.text("reason"), "22 ms after a start-up of 310 ms on opencl:0");
}

// The memory limit makes batches of one frame, and a frame takes three launches.
void the_cpu_takes_over_a_stack_in_place_where_the_gpu_failed(void ** /*state*/) {
  Machine machine;
  machine.memory_limit = 150000;  // for one frame at a time
  machine.claim("cpu", "canny", kSlow);
  machine.claim("opencl:0", "canny", 1);
  Job job({240, 160, 5});
  job.out = job.in;
  setenv("GPUIMG_MOCK_FAULT", "launch:7", 1);
  expect_canny_on("opencl:0,cpu", machine.context(), job);
  expect_contains(job.report.text("reason"), "opencl:0 did 2 slices, cpu did 3 slices");
}

void without_profiles_a_large_job_tries_an_evident_gpu(void ** /*state*/) {
  const Machine machine;
  Job job({600, 600});
  job.noise.iterations = 500;
  job.noise.progress = [](void *, int64_t done, int64_t) { return done > 0 ? 1 : 0; };
  setenv("GPUIMG_MOCK_FAULT", "launch", 1);
  assert_int_equal(job.denoise(machine.context().get()), GPUIMG_ERROR_CANCELLED);
  expect_contains(gpuimg_report_warning(job.report, 0), "opencl:0 failed: ");
}

}  // namespace

int main() {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  const CMUnitTest tests[] = {
      cmocka_unit_test(a_small_job_loads_no_driver),
      cmocka_unit_test(a_probe_can_keep_a_driver_from_being_loaded),
      cmocka_unit_test(the_least_time_wins_with_start_up_counted),
      cmocka_unit_test(short_jobs_start_a_gpu_once_they_have_lost_its_start_up),
      cmocka_unit_test(a_recurring_job_finds_out_that_a_profile_lies),
      cmocka_unit_test(a_first_large_job_checks_and_times_the_gpu),
      cmocka_unit_test_teardown(a_faulty_gpu_is_passed_over_and_gets_no_profile, clear_fault),
      cmocka_unit_test_teardown(a_profile_from_another_release_is_used_but_checked_again, clear_fault),
      cmocka_unit_test_teardown(a_version_1_profile_opens_whole, clear_fault),
      cmocka_unit_test_teardown(the_cpu_takes_over_a_stack_in_place_where_the_gpu_failed, clear_fault),
      cmocka_unit_test_teardown(without_profiles_a_large_job_tries_an_evident_gpu, clear_fault)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
