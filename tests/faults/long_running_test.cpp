// One context inside a busy program: many threads at once, and very many calls.
//
//     test_faults_long_running [DEVICE]
#include <atomic>
#include <list>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "support/cuda_driver.hpp"
#include "support/device_name.hpp"

#include "faults/mixed_calls.hpp"

using namespace testing;

namespace {

std::string device = "cpu";

void sixteen_threads_with_mixed_calls_get_their_own_answers(void ** /*state*/) {
  constexpr int kThreads = 16;
  constexpr int kRounds = 25;
  const TemporaryFolder cache;
  std::list<CheckedJob> jobs;
  const Context alone = context_on(device.c_str(), 0, cache);
  for (int64_t i = 0; i < kThreads; ++i) {
    jobs.emplace_back(static_cast<Call>(i % 3), Shape{60 + 17 * i, 200 - 9 * i, 1 + i % 2}, alone.get());
  }
  const Context shared = context_on(device.c_str(), 0, cache);
  std::atomic<int> right = 0;
  std::vector<std::thread> threads;
  threads.reserve(kThreads);
  for (CheckedJob &job : jobs) {
    threads.emplace_back([&] {
      for (int round = 0; round < kRounds; ++round) {
        right += job.run(shared.get()) == GPUIMG_OK && job.is_right() ? 1 : 0;
      }
    });
  }
  for (std::thread &thread : threads) {
    thread.join();
  }
  assert_int_equal(right, kThreads * kRounds);
}

int64_t bytes_in_use() {
  int64_t bytes = 0;
#ifdef __GLIBC__
  const auto heap = mallinfo2();
  bytes = static_cast<int64_t>(heap.uordblks + heap.hblkhd);
#endif
  if (device != "cpu") {  // CUDA also counts what NVIDIA's OpenCL takes
    void *primary = nullptr;
    harness::cuda_call("cuInit", 0U);
    harness::cuda_call("cuDevicePrimaryCtxRetain", &primary, 0);
    harness::cuda_call("cuCtxSetCurrent", primary);
    size_t free = 0;
    size_t total = 0;
    harness::cuda_call("cuMemGetInfo_v2", &free, &total);
    bytes += static_cast<int64_t>(total - free);
  }
  return bytes;
}

// The shapes are far more than any cache holds. A leak of 12 bytes a call would show.
void memory_is_flat_over_100000_calls_of_changing_sizes(void ** /*state*/) {
  constexpr int kCalls = 100'000;
  constexpr int64_t kSlack = 1 << 20;
  if (device == "cpu" && bytes_in_use() == 0) {
    skip();  // the allocator does not tell
  }
  const TemporaryFolder cache;
  const Context context = context_on(device.c_str(), 0, cache);
  CheckedJob reading(Call::ocr, {}, context.get());
  const gpuimg_filter filter{.struct_size = sizeof filter, .kind = GPUIMG_FILTER_DIRAC, .level = 1};
  Job job({64, 64});
  job.noise.filters = &filter;
  job.noise.filter_count = 1;
  job.noise.iterations = 1;
  Random random(10);
  int64_t settled = 0;
  for (int call = 0; call < kCalls; ++call) {
    const bool denoises = call % 100 == 0;
    job.in.width = job.out.width = denoises ? 8 * random.between(1, 8) : random.between(1, 64);
    job.in.height = job.out.height = denoises ? 16 * random.between(1, 4) : random.between(1, 64);
    expect_ok(denoises ? job.denoise(context.get()) : job.canny(context.get()), job.report);
    if (call % 200 == 0) {
      expect_ok(reading.run(context.get()), reading.report());
    }
    settled = call <= kCalls / 5 && denoises ? std::max(settled, bytes_in_use()) : settled;
  }
  assert_in_range(bytes_in_use(), 0, settled + kSlack);
}

}  // namespace

int main(int argc, char **argv) {
  device = argc > 1 ? argv[1] : device;
  if (device != "cpu" && !harness::is_nvidia_card(device)) {
    return kExitSkipped;
  }
  const CMUnitTest tests[] = {
      cmocka_unit_test(sixteen_threads_with_mixed_calls_get_their_own_answers),
      cmocka_unit_test(memory_is_flat_over_100000_calls_of_changing_sizes),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
