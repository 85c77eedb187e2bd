// A named device on the mock driver: each fault is an error that says why, and the device works afterwards.
#include <fcntl.h>
#include <unistd.h>

#include <clocale>
#include <map>

#include "devices/opencl/calls.hpp"
#include "devices/profiles.hpp"

namespace {

namespace fs = std::filesystem;
using testing::Calls;
using testing::Job;
using testing::TemporaryFolder;

constexpr const char *kFault = "GPUIMG_MOCK_FAULT";

int heal(void ** /*state*/) {
  for (const char *variable : {kFault, "GPUIMG_OPENCL_FFT"}) {
    unsetenv(variable);
  }
  return 0;
}

void expect_failure_then_recovery(Calls &calls, Job job, const std::string &fault, gpuimg_status status,
                                  const std::string &cause) {
  setenv(kFault, fault.c_str(), 1);
  calls.expect_failure(job, status, cause);
  unsetenv(kFault);
  assert_true(calls.is_right(job));
}

// The names and times of the compiled programs in a cache.
std::map<fs::path, fs::file_time_type> programs_in(const TemporaryFolder &cache) {
  std::map<fs::path, fs::file_time_type> programs;
  for (const auto &entry : fs::directory_iterator(cache / "opencl")) {
    programs[entry.path()] = entry.last_write_time();
  }
  return programs;
}

// What `work` writes to standard output and standard error.
uintmax_t bytes_printed_by(const std::function<void()> &work) {
  const TemporaryFolder folder;
  std::fflush(nullptr);
  const int file = open((folder / "output").c_str(), O_WRONLY | O_CREAT, 0600);
  const int output = dup(STDOUT_FILENO);
  const int errors = dup(STDERR_FILENO);
  dup2(file, STDOUT_FILENO);
  dup2(file, STDERR_FILENO);
  work();
  std::fflush(nullptr);
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  for (const int descriptor : {file, output, errors}) {
    close(descriptor);
  }
  return fs::file_size(folder / "output");
}

void a_failed_build_gives_the_log(void ** /*state*/) {
  for (const Job job : {Job::canny, Job::denoise}) {
    Calls calls;
    expect_failure_then_recovery(calls, job, "build", GPUIMG_ERROR_DEVICE, "the mock compiler gives up");
  }
}

void a_failed_fft_build_gives_the_log_and_prints_nothing(void ** /*state*/) {
  const TemporaryFolder cache;
  Calls calls(cache.path().c_str());
  testing::TestImage image = calls.input(Job::denoise);
  setenv(kFault, "build:VkFFT", 1);
  gpuimg_status status = GPUIMG_OK;
  assert_int_equal(
      bytes_printed_by([&] { status = calls.run(Job::denoise, image.image(), image.image(), "opencl:0"); }),
      0);
  testing::expect_error(status, calls.report, GPUIMG_ERROR_DEVICE, "an FFT kernel");
  testing::expect_contains(calls.report.message(), "the mock compiler gives up");
  unsetenv(kFault);
  assert_true(calls.is_right(Job::denoise));
}

void a_refused_launch_names_the_kernel(void ** /*state*/) {
  Calls calls;
  expect_failure_then_recovery(calls, Job::canny, "launch", GPUIMG_ERROR_DEVICE,
                               "label_pixels_l1: CL_OUT_OF_RESOURCES");
  expect_failure_then_recovery(calls, Job::canny, "launch:2", GPUIMG_ERROR_DEVICE, "write_edges");
}

// Fails each of a call's launches or allocations in turn, until there is none left to fail.
void fail_at_every_point(Job job, const std::string &fault, gpuimg_status wanted, const std::string &cause,
                         const testing::Shape &shape = {12, 10}) {
  int failures = 0;
  for (;; ++failures) {
    Calls calls;
    calls.shape = shape;
    testing::TestImage image = calls.input(job);
    setenv(kFault, (fault + ':' + std::to_string(failures)).c_str(), 1);
    const gpuimg_status status = calls.run(job, image.image(), image.image(), "opencl:0");
    unsetenv(kFault);
    if (status == GPUIMG_OK) {
      assert_true(calls.matches_cpu(job, image));
      break;
    }
    testing::expect_error(status, calls.report, wanted, cause);
    assert_true(image.bytes() == calls.input(job).bytes());
    assert_true(calls.is_right(job));
  }
  assert_true(failures >= 3);
}

void any_launch_may_be_refused(void ** /*state*/) {
  fail_at_every_point(Job::denoise, "launch", GPUIMG_ERROR_DEVICE, "CL_OUT_OF_RESOURCES");
}

void memory_may_run_out_at_any_point(void ** /*state*/) {
  fail_at_every_point(Job::canny, "memory", GPUIMG_ERROR_MEMORY, "out of memory");
  fail_at_every_point(Job::canny, "launch-memory", GPUIMG_ERROR_MEMORY, "out of memory");
  fail_at_every_point(Job::denoise, "memory", GPUIMG_ERROR_MEMORY, "out of memory");
  // For a large prime, VkFFT allocates and launches while it plans.
  fail_at_every_point(Job::denoise, "memory", GPUIMG_ERROR_MEMORY, "out of memory", {37, 53});
  fail_at_every_point(Job::denoise, "launch-memory", GPUIMG_ERROR_MEMORY, "out of memory", {37, 53});
}

void an_aborted_copy_is_noticed(void ** /*state*/) {
  Calls calls;
  testing::TestImage in = calls.input(Job::canny);
  testing::TestImage out = in;
  setenv(kFault, "abort", 1);
  testing::expect_error(calls.run(Job::canny, in.image(), out.image(), "opencl:0"), calls.report,
                        GPUIMG_ERROR_DEVICE, "copy from the device: CL_OUT_OF_RESOURCES");
}

void any_kernel_may_be_stopped_by_a_watchdog(void ** /*state*/) {
  Calls calls;
  expect_failure_then_recovery(calls, Job::canny, "watchdog", GPUIMG_ERROR_DEVICE, "stopped the kernel");
  fail_at_every_point(Job::denoise, "watchdog", GPUIMG_ERROR_DEVICE, "stopped the kernel");
}

void launches_are_cut_for_a_device_whose_profile_is_slow(void ** /*state*/) {
  for (const auto &[job, name] : {std::pair{Job::canny, "canny"}, std::pair{Job::denoise, "denoise"}}) {
    for (const double call_ms : {1.0, 1e14}) {
      const testing::Machine machine;
      machine.claim("opencl:0", name, call_ms);
      Calls calls(machine.cache_dir().c_str());
      calls.shape = job == Job::canny ? testing::Shape{700, 300} : testing::Shape{64, 64};
      setenv(kFault, "patience:4", 1);
      if (call_ms > 1) {
        assert_true(calls.is_right(job));
      } else {
        calls.expect_failure(job, GPUIMG_ERROR_DEVICE, "gpuimg tune");
      }
    }
  }
}

void wrong_pixels_end_with_the_fault(void ** /*state*/) {
  Calls calls;
  assert_true(calls.is_right(Job::canny));
  setenv(kFault, "pixels", 1);
  assert_false(calls.is_right(Job::canny));
  unsetenv(kFault);
  assert_true(calls.is_right(Job::canny));
}

// Every source holds "kernel", so that fault fails whatever is not cached.
void cached_programs_are_not_built_again_unless_rejected(void ** /*state*/) {
  const TemporaryFolder cache;
  const auto both_are_right = [&] {
    Calls calls(cache.path().c_str());
    return calls.is_right(Job::canny) && calls.is_right(Job::denoise);
  };
  assert_true(both_are_right());
  const auto first = programs_in(cache);
  assert_true(first.size() > 2);
  setenv(kFault, "build:kernel", 1);
  assert_true(both_are_right());
  assert_true(programs_in(cache) == first);
  setenv(kFault, "binary", 1);
  assert_true(both_are_right());
  assert_int_equal(programs_in(cache).size(), first.size());
  assert_true(programs_in(cache) != first);
}

void planning_leaves_the_locale_alone(void ** /*state*/) {
  if (std::setlocale(LC_ALL, "C.UTF-8") == nullptr) {
    skip();
  }
  assert_true(Calls().is_right(Job::denoise));
  assert_string_equal(std::setlocale(LC_ALL, nullptr), "C.UTF-8");
  assert_true(uselocale(nullptr) == LC_GLOBAL_LOCALE);
  std::setlocale(LC_ALL, "C");
}

void the_variable_chooses_the_fft_library(void ** /*state*/) {
  setenv("GPUIMG_OPENCL_FFT", "fftw", 1);
  Calls().expect_failure(Job::denoise, GPUIMG_ERROR_ARGUMENT, "vkfft or clfft");
  setenv("GPUIMG_OPENCL_FFT", "clfft", 1);
#ifdef GPUIMG_HAS_CLFFT
  const TemporaryFolder cache;
  Calls calls(cache.path().c_str());
  setenv(kFault, "build:VkFFT", 1);
  for (const testing::Shape shape : {testing::Shape{12, 10}, {15, 9, 3}, {2, 3, 2}}) {
    calls.shape = shape;
    assert_true(calls.is_right(Job::denoise));
  }
  calls.shape = {37, 53};  // which clFFT refuses
  expect_failure_then_recovery(calls, Job::denoise, "build:VkFFT", GPUIMG_ERROR_DEVICE, "an FFT kernel");
#else
  Calls().expect_failure(Job::denoise, GPUIMG_ERROR_UNSUPPORTED, "without clFFT");
#endif
}

}  // namespace

int main(int argc, char **argv) {
  cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
  const CMUnitTest tests[] = {
      cmocka_unit_test_setup(a_failed_build_gives_the_log, heal),
      cmocka_unit_test_setup(a_failed_fft_build_gives_the_log_and_prints_nothing, heal),
      cmocka_unit_test_setup(a_refused_launch_names_the_kernel, heal),
      cmocka_unit_test_setup(any_launch_may_be_refused, heal),
      cmocka_unit_test_setup(memory_may_run_out_at_any_point, heal),
      cmocka_unit_test_setup(an_aborted_copy_is_noticed, heal),
      cmocka_unit_test_setup(any_kernel_may_be_stopped_by_a_watchdog, heal),
      cmocka_unit_test_setup(launches_are_cut_for_a_device_whose_profile_is_slow, heal),
      cmocka_unit_test_setup(wrong_pixels_end_with_the_fault, heal),
      cmocka_unit_test_setup(cached_programs_are_not_built_again_unless_rejected, heal),
      cmocka_unit_test_setup(planning_leaves_the_locale_alone, heal),
      cmocka_unit_test_setup(the_variable_chooses_the_fft_library, heal)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
