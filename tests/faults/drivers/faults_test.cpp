// Each call into the driver fails in turn. The answer is then a status or right, the context works
// afterwards, and it leaves no handle behind.
//
//     test_faults_BACKEND [PATTERN]
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "faults/drivers/injection.hpp"
#include "support/device_name.hpp"

#include "faults/drivers/device_job.hpp"

using namespace drivers;

namespace {

constexpr std::array kFaults = {Fault{}, Fault{.is_of_memory = true},
                                Fault{.is_of_memory = true, .lasts = true}};

void recorded_steps(testing::Job &job) {
  periodic(job);
  job.noise.iterations = 10;
}

void prime_doubles(testing::Job &job) {
  periodic(job);
  job.noise.iterations = 3;
  job.noise.precision = GPUIMG_F64;
}

// Channels settle, and are stored, one after another.
void until_settled(testing::Job &job) {
  periodic(job);
  job.noise.iterations = 4;
  job.noise.tolerance = 1;
}

void as_volume(testing::Job &job) {
  periodic(job);
  job.noise.volume = 1;
}

void own_filters(testing::Job &job) {
  periodic(job);
  job.noise.filters = nullptr;
  job.noise.filter_count = 0;
  testing::Random random(2);
  std::vector<double> stripes(job.in.width);
  std::generate(stripes.begin(), stripes.end(), [&] { return random.real(0, 60); });
  job.input.fill([&](const testing::Place &place) { return 100 + stripes[place.x] + random.real(0, 4); });
}

void own_thresholds(testing::Job &job) {
  job.edges.low = job.edges.high = 0;
  job.edges.sigma = 1;
}

const std::array kRecipes = {
    Recipe{"canny", Call::canny, {70, 50, 2}},
    Recipe{"canny in place on a stream", Call::canny, {70, 50}, Way::in_place_on_stream, own_thresholds},
    Recipe{
        "denoise by fused kernels", Call::denoise, {32, 32, 2, 1, GPUIMG_F32}, Way::in_place, recorded_steps},
    Recipe{"denoise by a library", Call::denoise, {12, 10, 1, 1, GPUIMG_F32}, Way::apart, recorded_steps},
    Recipe{
        "slow: denoise at a prime size", Call::denoise, {37, 6, 1, 1, GPUIMG_F32}, Way::apart, prime_doubles},
    Recipe{"denoise in place on a stream",
           Call::denoise,
           {32, 32, 1, 3, GPUIMG_F32},
           Way::in_place_on_stream,
           until_settled},
    Recipe{"denoise a volume", Call::denoise, {6, 4, 4, 1, GPUIMG_F32}, Way::in_place, as_volume},
    Recipe{"denoise automatically on a stream",
           Call::denoise,
           {64, 64, 1, 1, GPUIMG_F32},
           Way::in_place_on_stream,
           own_filters},
    Recipe{"ocr", Call::ocr, {}},
    Recipe{"pinned buffer", Call::pin, {}},
    Recipe{"slow: canny on several lanes", Call::canny, {1500, 1400, 2}, Way::in_place},
    Recipe{"slow: large denoise on several lanes",
           Call::denoise,
           {512, 512, 17, 1, GPUIMG_F32},
           Way::in_place,
           periodic},
    Recipe{"slow: large canny through pinned memory", Call::canny, {2100, 2100}, Way::in_place}};

std::string device() {
  return std::string(kBackend) + ":0";
}

// Else each call gets only one of the faults, and the slow recipes are left out.
bool is_thorough() {
  static const bool answer = std::getenv("GPUIMG_TEST_REPETITIONS") != nullptr ||
                             harness::device_name(device()).starts_with("NVIDIA");
  return answer;
}

// Whether there were that many calls.
bool run_with_fault(DeviceJob &job, int64_t calls_before, Fault fault) {
  job.prepare();
  const int64_t handles = injector().handles();
  testing::Context context = context_on(device());
  injector().arm(calls_before, fault);
  const gpuimg_status status = job.run(context.get());
  const char *failed = injector().disarm();
  const std::string what =
      "call " + std::to_string(calls_before) + ", " + (failed != nullptr ? failed : "none");
  const gpuimg_status wanted = fault.is_of_memory ? GPUIMG_ERROR_MEMORY : GPUIMG_ERROR_DEVICE;
  if (status == GPUIMG_OK ? !job.is_right() : status != wanted || failed == nullptr) {
    fail_msg("%s: %s: %s", what.c_str(), gpuimg_status_text(status), job.report().message().c_str());
  }
  expect_right(job, context.get());
  context.reset();
  if (injector().handles() != handles) {
    fail_msg("%s: %d handles are left", what.c_str(), static_cast<int>(injector().handles() - handles));
  }
  return failed != nullptr;
}

void any_call_may_fail(void **state) {
  const Recipe &recipe = *static_cast<const Recipe *>(*state);
  if (!is_thorough() && std::string_view(recipe.name).starts_with("slow")) {
    skip();
  }
  DeviceJob job(recipe, device());
  expect_right(job, context_on(device()).get());  // so that the device's first check is behind it
  int64_t calls = 0;
  for (bool has_failed = true; has_failed; ++calls) {
    for (size_t kind = 0; kind < kFaults.size(); ++kind) {
      if (is_thorough() || kind == calls % kFaults.size()) {
        has_failed = run_with_fault(job, calls, kFaults.at(kind));
      }
    }
  }
  print_message("%d calls\n", static_cast<int>(calls - 1));
  assert_true(calls > 3);
}

enum Listed : uint8_t { kFound, kNotFound, kFoundDespiteFault, kExplained, kBroken };

Listed list_devices(int64_t calls_before) {
  injector().arm(calls_before, {});
  gpuimg_device_list *list = nullptr;
  if (gpuimg_device_list_create(nullptr, &list, nullptr) != GPUIMG_OK) {
    return kBroken;
  }
  const bool has_failed = injector().disarm() != nullptr;
  gpuimg_unavailable_info problem;
  bool is_explained = false;
  for (int64_t i = 0; gpuimg_device_list_unavailable(list, i, &problem, sizeof problem) == GPUIMG_OK; ++i) {
    is_explained = is_explained || std::string(problem.backend) == kBackend;
  }
  if (std::string(gpuimg_device_list_json(list)).find('"' + device() + '"') != std::string::npos) {
    return has_failed ? kFoundDespiteFault : kFound;
  }
  return !is_explained ? kBroken : has_failed ? kExplained : kNotFound;
}

// A process lists its devices once.
Listed list_in_a_child(int64_t calls_before) {
  const pid_t child = fork();
  if (child == 0) {
    _exit(list_devices(calls_before));
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? static_cast<Listed>(WEXITSTATUS(status))
                                                                  : kBroken;
}

// This must come before the process uses the library itself.
void a_failed_listing_is_explained(void ** /*state*/) {
  int explained = 0;
  for (int64_t calls = 0;; ++calls) {
    const Listed listed = list_in_a_child(calls);
    if (listed == kFound) {
      break;
    }
    assert_true(listed == kExplained || listed == kFoundDespiteFault);
    explained += listed == kExplained ? 1 : 0;
  }
  assert_true(explained >= 2);
}

}  // namespace

int main(int argc, char **argv) {
  if (list_in_a_child(-1) == kNotFound) {
    std::printf("skipped: there is no %s device\n", kBackend);
    return testing::kExitSkipped;
  }
  cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
  std::vector<CMUnitTest> tests = {cmocka_unit_test(a_failed_listing_is_explained)};
  for (const Recipe &recipe : kRecipes) {
    tests.push_back({recipe.name, any_call_may_fail, nullptr, nullptr, const_cast<Recipe *>(&recipe)});
  }
  return _cmocka_run_group_tests(kBackend, tests.data(), tests.size(), nullptr, nullptr) == 0 ? 0 : 1;
}
