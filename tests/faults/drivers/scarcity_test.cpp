// Something else holds nearly all of the device's memory. A job then goes in smaller batches or blocks, or
// says that memory is short, and the context works afterwards.
//
//     test_scarcity DEVICE [PATTERN]
//
// The device is the mock OpenCL driver's, or else the first NVIDIA card, which this fills.
#include <array>
#include <cstdio>
#include <span>
#include <thread>

#include "support/cuda_driver.hpp"
#include "support/device_name.hpp"

#include "faults/drivers/device_job.hpp"

using namespace drivers;
using harness::cuda_call;

namespace {

constexpr int64_t kMebibyte = 1 << 20;
constexpr auto kUntilMemoryIsMeasuredAgain = std::chrono::milliseconds(101);

std::string device;
bool is_mock = false;

// Leaves `room` bytes of the device's memory free for as long as it lives.
class Hoard {
 public:
  explicit Hoard(int64_t room) {
    if (is_mock) {
      setenv("GPUIMG_MOCK_FAULT", ("room:" + std::to_string(room)).c_str(), 1);
      return;
    }
    const auto spared = room > 0 ? allocate(room) : nullptr;
    for (size_t bytes = size_t{1} << 36; bytes >= kMebibyte; bytes /= 2) {
      while (const std::shared_ptr<void> block = allocate(bytes)) {
        blocks_.push_back(block);
      }
    }
  }
  Hoard(const Hoard &) = delete;
  Hoard &operator=(const Hoard &) = delete;
  ~Hoard() { unsetenv("GPUIMG_MOCK_FAULT"); }

 private:
  static std::shared_ptr<void> allocate(size_t bytes) {
    void *block = nullptr;
    if (harness::try_cuda_call("cuMemAlloc_v2", &block, bytes) != 0) {
      return nullptr;
    }
    return {block, [](void *memory) { cuda_call("cuMemFree_v2", memory); }};
  }

  std::vector<std::shared_ptr<void>> blocks_;
};

struct Case {
  Recipe recipe;
  int64_t enough;  // MiB, less than the job takes where it can have all that it wants
};

void blurred(testing::Job &job) {
  job.edges.sigma = 1;
}

const std::array kCardCases = {
    Case{{"canny on a stack", Call::canny, {1024, 1024, 32}, Way::in_place, blurred}, 64},
    Case{{"canny on a stream", Call::canny, {1024, 1024, 32}, Way::in_place_on_stream, blurred}, 64},
    Case{{"denoise on a stack", Call::denoise, {256, 256, 130, 1, GPUIMG_F32}, Way::in_place, periodic}, 32},
    Case{{"denoise on a stream",
          Call::denoise,
          {256, 256, 70, 1, GPUIMG_F32},
          Way::in_place_on_stream,
          periodic},
         32},
    Case{{"denoise by a library", Call::denoise, {251, 257, 70, 1, GPUIMG_F32}, Way::apart, periodic}, 64},
    Case{{"denoise in blocks", Call::denoise, {2200, 2000, 1, 1, GPUIMG_F32}, Way::in_place}, 64},
    Case{{"ocr", Call::ocr, {1, 1, 200}}, 32}};

const std::array kMockCases = {
    Case{{"canny on a stack", Call::canny, {256, 256, 8}, Way::in_place, blurred}, 2},
    Case{{"canny on a stream", Call::canny, {256, 256, 8}, Way::in_place_on_stream, blurred}, 2},
    Case{{"denoise on a stack", Call::denoise, {64, 64, 50, 1, GPUIMG_F32}, Way::in_place, periodic}, 1},
    Case{{"denoise in blocks", Call::denoise, {64, 3000, 1, 1, GPUIMG_F32}, Way::in_place}, 4},
    Case{{"ocr", Call::ocr, {1, 1, 12}}, 1}};

void run_in_room(const Case &test, DeviceJob &job, gpuimg_context *context, int64_t room, bool must_succeed) {
  job.prepare();
  const Hoard hoard(room * kMebibyte);
  const gpuimg_status status = job.run(context);
  print_message("%s, %d MiB: %s%s %s\n", test.recipe.name, static_cast<int>(room), gpuimg_status_text(status),
                job.used_blocks() ? ", in blocks" : "", job.report().message().c_str());
  if (must_succeed || status != GPUIMG_ERROR_MEMORY) {
    testing::expect_ok(status, job.report());
    assert_true(job.is_right());
  }
}

void start_device(gpuimg_context *context) {
  testing::Job small;
  testing::expect_ok(small.canny(context), small.report);
}

void a_job_shrinks_or_says_that_memory_is_short(void **state) {
  const Case &test = *static_cast<const Case *>(*state);
  DeviceJob job(test.recipe, device);
  for (const int64_t room : {int64_t{0}, test.enough / 8, test.enough}) {
    const testing::Context context = context_on(device);
    // Starting takes NVIDIA's OpenCL hundreds of MiB.
    if (room > 0) {
      start_device(context.get());
    }
    run_in_room(test, job, context.get(), room, room == test.enough);
    if (!is_mock) {
      std::this_thread::sleep_for(kUntilMemoryIsMeasuredAgain);
    }
    expect_right(job, context.get());
    assert_false(job.used_blocks());
  }
}

// What the first job has left in the context is all that there is.
void idle_scratch_memory_is_given_up(void ** /*state*/) {
  const int64_t side = is_mock ? 256 : 2048;
  DeviceJob first({"", Call::canny, {side, side, 4}, Way::in_place_on_stream, blurred}, device);
  const Case second{
      {"denoise after canny", Call::denoise, {side / 2, side / 2, 1, 1, GPUIMG_F32}, Way::apart, periodic}};
  DeviceJob job(second.recipe, device);
  const testing::Context context = context_on(device);
  start_device(context.get());
  expect_right(first, context.get());
  run_in_room(second, job, context.get(), 0, true);
  assert_false(job.used_blocks());
}

// A card that shares the host's memory must not be filled.
bool take_card() {
  constexpr int kIsIntegrated = 18;
  int is_integrated = 0;
  try {
    harness::open_device_memory("cuda:0");
    cuda_call("cuDeviceGetAttribute", &is_integrated, kIsIntegrated, 0);
  } catch (const std::runtime_error &error) {
    std::printf("skipped: %s\n", error.what());
    return false;
  }
  if (is_integrated != 0) {
    std::puts("skipped: the card has no memory of its own");
  }
  return is_integrated == 0;
}

}  // namespace

int main(int argc, char **argv) {
  device = argc > 1 ? argv[1] : "cuda:0";
  cmocka_set_test_filter(argc > 2 ? argv[2] : "*");
  is_mock = harness::device_name(device) == "Mock GPU";
  if (!is_mock && !(harness::is_nvidia_card(device) && take_card())) {
    return testing::kExitSkipped;
  }
  std::vector<CMUnitTest> tests = {cmocka_unit_test(idle_scratch_memory_is_given_up)};
  for (const Case &test : is_mock ? std::span<const Case>(kMockCases) : kCardCases) {
    tests.push_back({test.recipe.name, a_job_shrinks_or_says_that_memory_is_short, nullptr, nullptr,
                     const_cast<Case *>(&test)});
  }
  return _cmocka_run_group_tests("scarcity", tests.data(), tests.size(), nullptr, nullptr) == 0 ? 0 : 1;
}
