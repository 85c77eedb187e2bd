// Runs every case on every device of one backend, against the plain reference code.
//
//     test_harness BACKEND [--brief] [--older-vectors STEPS] [PATTERN]
//
// PATTERN selects tests by name, with * and ?. STEPS is how many of the processor's best instruction sets to
// hide from the CPU module.
#include <cstdio>
#include <list>

#include "support/older_vectors.hpp"

#include "devices/harness/target.hpp"

namespace {

using harness::Target;

struct Test {
  std::string name;
  Target target;
  harness::Case test_case;
};

void run_case(void **state) {
  const auto *test = static_cast<const Test *>(*state);
  test->test_case.run(test->target);
}

class Targets {
 public:
  void add_device(const gpuimg_device_info &info, bool brief) {
    Target target{.device = info.id, .context = context(0), .has_f64 = info.has_f64 != 0, .brief = brief};
    add(target, "host memory");
    memories_.push_back(harness::open_device_memory(info.id));
    target.memory = memories_.back().get();
    if (target.memory == nullptr) {
      target.context = context(1);
      add(target, "one thread");
      return;
    }
    if (!brief) {
      add(target, "device memory");
    }
    target.own_stream = true;
    add(target, "caller's stream");
  }

  std::vector<Target> all;

 private:
  gpuimg_context *context(int threads) {
    gpuimg_context_options options;
    gpuimg_context_options_init(&options, sizeof options);
    options.threads = threads;
    gpuimg_context *made = nullptr;
    gpuimg_context_create(&options, &made, nullptr);
    return contexts_.emplace_back(made).get();
  }

  void add(Target target, const std::string &way) {
    target.label = target.device + ", " + way;
    all.push_back(target);
  }

  std::vector<std::unique_ptr<harness::DeviceMemory>> memories_;
  std::vector<testing::Owned<gpuimg_context, gpuimg_context_destroy>> contexts_;
};

int run_all(const std::vector<Target> &targets) {
  std::list<Test> tests;
  std::vector<CMUnitTest> table;
  for (const Target &target : targets) {
    for (const auto &cases : {harness::canny_cases(), harness::canny_option_cases(), harness::denoise_cases(),
                              harness::stream_cases(), harness::treatment_cases()}) {
      for (const harness::Case &test_case : cases) {
        tests.push_back({test_case.name + (" (" + target.label + ")"), target, test_case});
        table.push_back({tests.back().name.c_str(), run_case, nullptr, nullptr, &tests.back()});
      }
    }
  }
  return _cmocka_run_group_tests("harness", table.data(), table.size(), nullptr, nullptr);
}

}  // namespace

int main(int argc, char **argv) {
  const std::string backend = argc > 1 ? argv[1] : "cpu";
  bool brief = false;
  for (int i = 2; i < argc; ++i) {
    if (std::string(argv[i]) == "--brief") {
      brief = true;
    } else if (std::string(argv[i]) == "--older-vectors" && i + 1 < argc) {
      if (!testing::hide_best_vectors(std::atoi(argv[++i]))) {
        std::puts("skipped: the processor has no older instruction set");
        return testing::kExitSkipped;
      }
    } else {
      cmocka_set_test_filter(argv[i]);
    }
  }
  gpuimg_device_list *listed = nullptr;
  if (gpuimg_device_list_create(nullptr, &listed, nullptr) != GPUIMG_OK) {
    return 1;
  }
  const testing::Owned<gpuimg_device_list, gpuimg_device_list_destroy> list(listed);
  Targets targets;
  gpuimg_device_info info;
  for (int64_t i = 0; gpuimg_device_list_get(listed, i, &info, sizeof info) == GPUIMG_OK; ++i) {
    if (info.backend == backend) {
      std::printf("%s: %s (%s)\n", info.id, info.name, info.driver);
      targets.add_device(info, brief);
    }
  }
  if (targets.all.empty()) {
    std::printf("skipped: there is no %s device\n", backend.c_str());
    return backend == "cpu" ? 1 : testing::kExitSkipped;
  }
  return run_all(targets.all) == 0 ? 0 : 1;
}
