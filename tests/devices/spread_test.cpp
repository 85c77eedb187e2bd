// One stack over several devices. There must be two OpenCL devices.
#include "support/calls.hpp"

namespace {

using namespace testing;

void a_spread_stack_has_the_edges_of_one_device(void ** /*state*/) {
  for (const int64_t depth : {3, 7, 131}) {
    Job alone({50, 40, depth});
    alone.edges.device = "cpu";
    expect_ok(alone.canny(), alone.report);
    Job spread({50, 40, depth});
    spread.edges.device = "opencl:0,opencl:1,cpu";
    spread.out = spread.in;
    expect_ok(spread.canny(), spread.report);
    assert_string_equal(gpuimg_report_device(spread.report), "opencl:0,opencl:1,cpu");
    expect_contains(spread.report.text("reason"), "opencl:1 did ");
    assert_true(spread.input.bytes() == alone.output.bytes());
  }
}

void a_spread_stack_is_scaled_as_a_whole(void ** /*state*/) {
  Job alone({12, 10, 4, 1, GPUIMG_F32});
  Job spread({12, 10, 4, 1, GPUIMG_F32});
  alone.noise.device = "cpu";
  spread.noise.device = "opencl:0,opencl:1";
  for (Job *job : {&alone, &spread}) {
    job->input.set({3, 3, 2}, 1000);
    job->noise.boundary = GPUIMG_BOUNDARY_PERIODIC;
    expect_ok(job->denoise(), job->report);
  }
  assert_string_equal(gpuimg_report_device(spread.report), "opencl:0,opencl:1");
  assert_true(largest_difference(alone.output, spread.output) < 1e-4 * 1000);
}

void the_report_names_only_the_devices_that_worked(void ** /*state*/) {
  Job job;
  job.edges.device = "opencl:1,opencl:0";
  expect_ok(job.canny(), job.report);
  assert_string_equal(gpuimg_report_device(job.report), "opencl:1");
}

void cancelling_stops_every_device(void ** /*state*/) {
  Job job({50, 40, 64});
  job.edges.device = "opencl:0,opencl:1";
  job.edges.progress = [](void *, int64_t done, int64_t) { return done >= 4 ? 1 : 0; };
  expect_error(job.canny(), job.report, GPUIMG_ERROR_CANCELLED, "cancelled");
  assert_true(job.output.get({0, 0, 63}) != 0 && job.output.get({0, 0, 63}) != 255);
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(a_spread_stack_has_the_edges_of_one_device),
                              cmocka_unit_test(a_spread_stack_is_scaled_as_a_whole),
                              cmocka_unit_test(the_report_names_only_the_devices_that_worked),
                              cmocka_unit_test(cancelling_stops_every_device)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
