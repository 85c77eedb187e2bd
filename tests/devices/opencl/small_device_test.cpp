// The mock driver with the limits of a small board, all of which it enforces.
#include "devices/opencl/calls.hpp"

namespace {

using testing::Calls;
using testing::Job;

void a_stack_larger_than_one_buffer_goes_in_batches(void ** /*state*/) {
  Calls calls;
  calls.shape = {300, 200, 20};
  assert_true(calls.is_right(Job::canny));
  calls.shape = {64, 48, 100};
  assert_true(calls.is_right(Job::denoise));
}

void a_slice_larger_than_one_buffer_is_refused_or_cut_into_blocks(void ** /*state*/) {
  Calls calls;
  calls.shape = {1100, 1000};
  calls.expect_failure(Job::canny, GPUIMG_ERROR_MEMORY, "at most 1 MiB");
  calls.shape = {64, 5000};
  calls.tolerance = 0.01;  // which blocks promise
  assert_true(calls.is_right(Job::denoise));
}

// VkFFT 1.2 refuses this width for a real transform, and clFFT the device.
void an_odd_row_longer_than_local_memory_is_solved(void ** /*state*/) {
  Calls calls;
  calls.shape = {2187, 3, 2};
  assert_true(calls.is_right(Job::denoise));
}

// Left to itself, VkFFT 1.2 plans this height for ever.
void columns_of_two_odd_factors_are_solved(void ** /*state*/) {
  Calls calls;
  calls.shape = {4, 35};
  assert_true(calls.is_right(Job::denoise));
}

void doubles_are_refused(void ** /*state*/) {
  Calls calls;
  calls.precision = GPUIMG_F64;
  calls.expect_failure(Job::denoise, GPUIMG_ERROR_UNSUPPORTED, "no 64-bit floats");
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(a_stack_larger_than_one_buffer_goes_in_batches),
                              cmocka_unit_test(a_slice_larger_than_one_buffer_is_refused_or_cut_into_blocks),
                              cmocka_unit_test(an_odd_row_longer_than_local_memory_is_solved),
                              cmocka_unit_test(columns_of_two_odd_factors_are_solved),
                              cmocka_unit_test(doubles_are_refused)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
