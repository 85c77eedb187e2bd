// What callers with device memory rely on beyond the pixels.
#include <array>
#include <atomic>
#include <thread>

#include "support/cuda_driver.hpp"

#include "devices/harness/target.hpp"

namespace harness {
namespace {

using testing::Place;
using testing::TestImage;

// An image on the device, and room for a result of the same shape.
struct Resident {
  Resident(const Target &target, int64_t side)
      : memory(*target.memory), host({side, side}), result({side, side}) {
    testing::Random random(1);
    host.fill([&](const Place &) { return random.real(0, 255); });
    in_buffer = memory.upload(host.bytes());
    out_buffer = memory.upload(result.bytes());
    in = out = host.image();
    in.memory = out.memory = memory.kind();
    in.data = in_buffer.get();
    out.data = out_buffer.get();
  }

  const std::vector<std::byte> &download() {
    memory.download(out.data, result.bytes());
    return result.bytes();
  }

  DeviceMemory &memory;
  TestImage host;
  TestImage result;
  std::shared_ptr<void> in_buffer;
  std::shared_ptr<void> out_buffer;
  gpuimg_image in{};
  gpuimg_image out{};
};

template <class Options>
Options on_stream(const Target &target, void (*init)(Options *, size_t)) {
  Options options;
  init(&options, sizeof options);
  options.stream = target.memory->stream();
  options.use_stream = 1;
  return options;
}

void require_cuda_stream(const Target &target) {
  if (!target.own_stream || target.memory->kind() != GPUIMG_MEMORY_CUDA) {
    skip();
  }
}

// Captures what `enqueue` does in the strictest mode, and returns the executable graph.
void *capture(const Target &target, const std::function<void()> &enqueue) {
  void *graph = nullptr;
  void *executable = nullptr;
  cuda_call("cuStreamBeginCapture_v2", target.memory->stream(), 0);
  enqueue();
  cuda_call("cuStreamEndCapture", target.memory->stream(), &graph);
  cuda_call("cuGraphInstantiateWithFlags", &executable, graph, 0ULL);
  cuda_call("cuGraphDestroy", graph);
  return executable;
}

// For a solve that does not wait for its stream.
gpuimg_denoise_options unmeasured_solve(const Target &target, int iterations) {
  static const gpuimg_filter stripes = [] {
    gpuimg_filter filter;
    gpuimg_filter_init_gabor(&filter, sizeof filter, 5, 0.5, 100, 0);
    return filter;
  }();
  auto options = on_stream(target, gpuimg_denoise_options_init);
  options.filters = &stripes;
  options.filter_count = 1;
  options.iterations = iterations;
  options.range_max = 255;
  options.rms = 0.5;
  return options;
}

void a_captured_graph_outlives_later_and_larger_calls(const Target &target) {
  require_cuda_stream(target);
  auto canny = on_stream(target, gpuimg_canny_options_init);
  canny.sigma = 1;
  canny.low = 20;
  canny.high = 60;
  const auto denoise = unmeasured_solve(target, 6);
  const testing::Report report;
  const auto both = [&](Resident &images) {
    testing::expect_ok(gpuimg_denoise(target.context, &images.in, &images.out, &denoise, report), report);
    testing::expect_ok(gpuimg_canny(target.context, &images.out, &images.out, &canny, report), report);
  };
  Resident images(target, 100);
  both(images);
  const std::vector<std::byte> expected = images.download();
  void *graph = capture(target, [&] { both(images); });
  for (const int64_t side : {120, 140, 160, 200, 2300}) {
    Resident larger(target, target.brief ? side / 10 + 100 : side);
    both(larger);
    larger.download();
  }
  cuda_call("cuMemsetD8Async", static_cast<std::byte *>(images.out.data) + images.out.offset, uint8_t{7},
            size_t{100} * 100, target.memory->stream());
  cuda_call("cuGraphLaunch", graph, target.memory->stream());
  assert_true(images.download() == expected);
  cuda_call("cuGraphExecDestroy", graph);
}

void what_would_wait_or_allocate_is_refused_during_capture(const Target &target) {
  require_cuda_stream(target);
  Resident images(target, 333);
  auto options = on_stream(target, gpuimg_denoise_options_init);
  const testing::Report report;
  const auto automatic = on_stream(target, gpuimg_canny_options_init);
  void *graph = capture(target, [&] {
    testing::expect_error(gpuimg_canny(target.context, &images.in, &images.out, &automatic, report), report,
                          GPUIMG_ERROR_UNSUPPORTED, "give plain ones");
    testing::expect_error(gpuimg_denoise(target.context, &images.in, &images.out, &options, report), report,
                          GPUIMG_ERROR_UNSUPPORTED, "range and rms");
    options = unmeasured_solve(target, 6);
    testing::expect_error(gpuimg_denoise(target.context, &images.in, &images.out, &options, report), report,
                          GPUIMG_ERROR_UNSUPPORTED, "beforehand");
  });
  cuda_call("cuGraphExecDestroy", graph);
}

// A destroyed stream finishes its work, and meanwhile the next one may have its handle.
void a_new_stream_does_not_share_scratch_with_a_destroyed_one(const Target &target) {
  require_cuda_stream(target);
  auto options = unmeasured_solve(target, target.brief ? 3 : 300);
  const testing::Report report;
  const int64_t side = target.brief ? 50 : 2000;
  std::array images = {Resident(target, side), Resident(target, side), Resident(target, side)};
  testing::expect_ok(gpuimg_denoise(target.context, &images[0].in, &images[0].out, &options, report), report);
  const std::vector<std::byte> expected = images[0].download();
  for (Resident &each : images) {
    cuda_call("cuStreamCreate", &options.stream, 1U);
    testing::expect_ok(gpuimg_denoise(target.context, &each.in, &each.out, &options, report), report);
    cuda_call("cuStreamDestroy_v2", options.stream);
  }
  cuda_call("cuCtxSynchronize");
  for (Resident &each : images) {
    assert_true(each.download() == expected);
  }
}

void a_thread_without_a_context_is_left_without_one(const Target &target) {
  require_cuda_stream(target);
  Resident images(target, 50);
  const auto options = on_stream(target, gpuimg_canny_options_init);
  gpuimg_buffer *buffer = nullptr;
  std::array<gpuimg_status, 2> statuses{};
  std::array<void *, 3> contexts{};
  std::thread([&] {
    statuses[0] = gpuimg_buffer_create(target.context, target.device.c_str(), 100, &buffer, nullptr);
    cuda_call("cuCtxGetCurrent", &contexts[0]);
    gpuimg_buffer_destroy(buffer);
    cuda_call("cuCtxGetCurrent", &contexts[1]);
    statuses[1] = gpuimg_canny(target.context, &images.in, &images.out, &options, nullptr);
    cuda_call("cuCtxGetCurrent", &contexts[2]);
  }).join();
  images.download();
  assert_true(statuses[0] == GPUIMG_OK && statuses[1] == GPUIMG_OK);
  for (void *context : contexts) {
    assert_null(context);
  }
}

// That would fail, and spoil the capture, if the solver captured its steps. Each new beta records them anew.
void another_thread_may_wait_for_the_whole_card(const Target &target) {
  require_cuda_stream(target);
  Resident images(target, 100);
  auto options = unmeasured_solve(target, 20);
  const testing::Report report;
  const auto solve = [&](int beta) {
    options.beta = beta;
    options.boundary = beta % 2 == 0 ? GPUIMG_BOUNDARY_PERIODIC : GPUIMG_BOUNDARY_REFLECT;
    return gpuimg_denoise(target.context, &images.in, &images.out, &options, report);
  };
  const int solves = target.brief ? 2 : 30;
  std::vector<std::vector<std::byte>> expected;
  for (int beta = 1; beta <= solves; ++beta) {
    testing::expect_ok(solve(beta), report);
    expected.push_back(images.download());
  }
  void *context = nullptr;
  cuda_call("cuCtxGetCurrent", &context);
  std::atomic<bool> is_over = false;
  int failed_waits = 0;
  std::thread waiter([&] {
    cuda_call("cuCtxSetCurrent", context);
    while (!is_over) {
      failed_waits += try_cuda_call("cuCtxSynchronize") != 0 ? 1 : 0;
    }
  });
  int right = 0;
  while (right < solves && solve(right + 1) == GPUIMG_OK && images.download() == expected[right]) {
    ++right;
  }
  is_over = true;
  waiter.join();
  assert_string_equal(report.message().c_str(), "");
  assert_int_equal(right, solves);
  assert_int_equal(failed_waits, 0);
}

void views_that_leave_the_device_memory_are_refused(const Target &target) {
  if (!target.own_stream) {
    skip();
  }
  Resident images(target, 50);
  auto options = on_stream(target, gpuimg_canny_options_init);
  const testing::Report report;
  options.device = "cpu";
  testing::expect_error(gpuimg_canny(target.context, &images.in, &images.out, &options, report), report,
                        GPUIMG_ERROR_ARGUMENT, "memory of " + target.device);
  options.device = nullptr;
  images.in.y_stride = int64_t{1} << 34;
  images.in.z_stride = 0;
  testing::expect_error(gpuimg_canny(target.context, &images.in, &images.in, &options, report), report,
                        GPUIMG_ERROR_ARGUMENT, "past the end");
}

}  // namespace

std::vector<Case> stream_cases() {
  return {HARNESS_CASE(stream, a_captured_graph_outlives_later_and_larger_calls),
          HARNESS_CASE(stream, what_would_wait_or_allocate_is_refused_during_capture),
          HARNESS_CASE(stream, a_new_stream_does_not_share_scratch_with_a_destroyed_one),
          HARNESS_CASE(stream, a_thread_without_a_context_is_left_without_one),
          HARNESS_CASE(stream, another_thread_may_wait_for_the_whole_card),
          HARNESS_CASE(stream, views_that_leave_the_device_memory_are_refused)};
}

}  // namespace harness
