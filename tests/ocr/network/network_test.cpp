// Every device's run of a network over lines, bit for bit against the plain reference. The C ABI shows only
// the text, and only of networks that were trained, so this speaks to a backend's module directly.
//
//     test_ocr_network BACKEND [--brief] [--older-vectors STEPS]
#include <dlfcn.h>

#include <cstdio>
#include <cstring>
#include <random>

#include "interface/backend.hpp"
#include "ocr/network/reference.hpp"
#include "runtime/choice/trial_lines.hpp"
#include "support/older_vectors.hpp"

#include "support/testing.hpp"

namespace {

using namespace gpuimg;

struct OneThread : Workers {
  [[nodiscard]] int count() const override { return 1; }

  void for_each(int64_t tasks, const std::function<void(int64_t)> &task) override {
    for (int64_t i = 0; i < tasks; ++i) {
      task(i);
    }
  }

  void in_order(int64_t tasks, int64_t /*window*/, const std::function<Delivery(int64_t)> &task) override {
    for_each(tasks, [&](int64_t i) { task(i)(); });
  }

  void schedule(const std::function<Job()> &next) override {
    while (const Job job = next()) {
      job()();
    }
  }
};

struct NoCache : Cache {
  std::optional<std::string> load(std::string_view /*kind*/, std::string_view /*key*/) override { return {}; }
  bool store(std::string_view /*kind*/, std::string_view /*key*/, std::string_view /*value*/) override {
    return false;
  }
};

struct Subject {
  Backend *backend = nullptr;
  bool brief = false;
  OneThread workers;
  NoCache cache;
  std::vector<std::unique_ptr<Device>> devices;

  std::unique_ptr<Device> open(int index, int64_t memory_limit) {
    Tuning tuning;
    for (const Tunable &tunable : backend->tunables(index)) {
      tuning[tunable.name] = tunable.choices[0];
    }
    return backend->open(index, {&workers, &cache, memory_limit}, tuning);
  }
};

Subject &subject_of(void **state) {
  return *static_cast<Subject *>(*state);
}

// Strips of any scale, slope and length over a grey and a bilevel page, some reaching past their edges.
class RandomLines {
 public:
  // With `allowed_stride`, only every such label is not masked.
  RandomLines(const NetworkShape &shape, int lines, int most_steps, int allowed_stride = 0)
      : random_(static_cast<unsigned>(lines * most_steps)), pixels_(size_t{kWidth} * kHeight) {
    for (size_t i = 0; i < pixels_.size(); ++i) {
      pixels_[i] = static_cast<uint8_t>(i / 7 % 3 == 0 ? between(0, 90) : between(150, 255));
    }
    auto network = std::make_shared<Network>(*random_network(shape));
    for (int label = 0; allowed_stride > 0 && label < shape.labels; ++label) {
      network->masked.push_back(label % allowed_stride == 0 || label == network->blank ? 0 : 1);
    }
    batch_ = {network,
              {{pixels_.data(), {0, kWidth, kWidth - 3, kHeight, 0}},
               {pixels_.data(), {0, 40, kWidth, kHeight, 1}}},
              std::vector<Strip>(lines)};
    for (Strip &strip : batch_.strips) {
      strip = random_strip(most_steps);
    }
    batch_.strips[0].steps = most_steps;
    batch_.strips.back().steps = lines > 1 ? 1 : most_steps;
    std::sort(batch_.strips.begin(), batch_.strips.end(),
              [](const Strip &a, const Strip &b) { return a.steps > b.steps; });
    for (Strip &strip : batch_.strips) {
      strip.first_step = static_cast<i32>(wanted_.size());
      const std::vector<Step> steps = reference::read_line(*batch_.network, batch_.pages[strip.page], strip);
      wanted_.insert(wanted_.end(), steps.begin(), steps.end());
    }
  }

  void expect_on(Device &device) const {
    const Step guard{{1, 2, 3}, 4};
    std::vector<Step> steps(wanted_.size() + 1, guard);
    device.read_lines(batch_, steps.data());
    for (size_t i = 0; i < steps.size(); ++i) {
      const Step &wanted = i < wanted_.size() ? wanted_[i] : guard;
      if (std::memcmp(&steps[i], &wanted, sizeof(Step)) != 0) {
        fail_msg("step %zu of %zu has %x and %x, not %x and %x", i, wanted_.size(), steps[i].best[0],
                 steps[i].blank_and_rest, wanted.best[0], wanted.blank_and_rest);
      }
    }
  }

  void expect_on_all(const Subject &subject) const {
    for (const auto &device : subject.devices) {
      expect_on(*device);
    }
  }

 private:
  static constexpr int kWidth = 301;
  static constexpr int kHeight = 150;

  int between(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }

  Strip random_strip(int most_steps) {
    constexpr std::array kPitches = {PITCH_ONE / 8,         PITCH_ONE / 2 + 77, PITCH_ONE + 0,
                                     PITCH_ONE * 3 / 2 + 5, PITCH_ONE * 3 - 1,  PITCH_ONE * 19};
    Strip strip{.page = between(0, 1),
                .left = between(-20, kWidth / 2),
                .pitch = kPitches.at(between(0, most_steps > 8 ? 4 : 5)),
                .inverted = between(0, 1),
                .steps = between(1, most_steps)};
    strip.knot_step = strip.steps * POOL * strip.pitch / PITCH_ONE / (STRIP_KNOTS - 1) + 1;
    int top = between(-10 * SUBPIXELS, kHeight * SUBPIXELS * 3 / 4);
    for (i32 &knot : strip.top) {
      knot = top += between(-300, 300);
    }
    return strip;
  }

  std::minstd_rand random_;
  std::vector<uint8_t> pixels_;
  LineBatch batch_;
  std::vector<Step> wanted_;
};

void small_network_matches_for_any_number_of_lines(void **state) {
  const Subject &subject = subject_of(state);
  for (const int lines : subject.brief ? std::vector{9} : std::vector{1, 2, 7, 16, 17, 18, 19, 41}) {
    RandomLines({10, {16, 32, 16}, 16}, lines, subject.brief ? 3 : 5 + lines % 3 * 9).expect_on_all(subject);
  }
}

void shapes_of_the_published_models_match(void **state) {
  const Subject &subject = subject_of(state);
  if (subject.brief) {
    skip();
  }
  RandomLines({}, 20, 40).expect_on_all(subject);
  RandomLines({48, {64, 96, 96, 384}, 304}, 5, 12).expect_on_all(subject);
  RandomLines({36, {64, 96, 96, MAX_CELLS}, 240}, 17, 6).expect_on_all(subject);
}

void masked_labels_leave_the_first_two_places_to_others(void **state) {
  const Subject &subject = subject_of(state);
  RandomLines({6, {16, 16}, 16}, 3, 5, 15).expect_on_all(subject);
  if (!subject.brief) {
    RandomLines({10, {16, 32}, 112}, 19, 20, 2).expect_on_all(subject);
    RandomLines({10, {16, 32}, 304}, 5, 20, 11).expect_on_all(subject);
  }
}

void long_line_matches_to_its_end(void **state) {
  const Subject &subject = subject_of(state);
  RandomLines({3, {16, 16}, 16}, 2, subject.brief ? 30 : 1500).expect_on_all(subject);
}

void batch_beyond_the_memory_limit_runs_in_parts(void **state) {
  Subject &subject = subject_of(state);
  if (subject.brief) {
    skip();
  }
  RandomLines({12, {16, 16}, 48}, 60, 150).expect_on(*subject.open(0, 1 << 20));
}

}  // namespace

int main(int argc, char **argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto older = std::find(arguments.begin(), arguments.end(), "--older-vectors");
  const bool can_run = older == arguments.end() || testing::hide_best_vectors(std::stoi(older[1]));
  static Subject subject{.brief = std::count(arguments.begin(), arguments.end(), "--brief") > 0};
  if (void *module = dlopen(("libgpuimg_" + arguments.at(0) + ".so").c_str(), RTLD_NOW); module != nullptr) {
    subject.backend =
        static_cast<Backend *>(reinterpret_cast<void *(*)()>(dlsym(module, "gpuimg_module_instance"))());
    for (const DeviceInfo &info : subject.backend->list().devices) {
      std::printf("%s:%zu: %s (%s)\n", arguments[0].c_str(), subject.devices.size(), info.name.c_str(),
                  info.driver.c_str());
      subject.devices.push_back(subject.open(static_cast<int>(subject.devices.size()), 0));
    }
  }
  if (!can_run || subject.devices.empty()) {
    std::printf("skipped: there is no such %s device\n", arguments[0].c_str());
    return can_run && arguments[0] == "cpu" ? 1 : testing::kExitSkipped;
  }
  const CMUnitTest tests[] = {
      cmocka_unit_test_prestate(small_network_matches_for_any_number_of_lines, &subject),
      cmocka_unit_test_prestate(shapes_of_the_published_models_match, &subject),
      cmocka_unit_test_prestate(masked_labels_leave_the_first_two_places_to_others, &subject),
      cmocka_unit_test_prestate(long_line_matches_to_its_end, &subject),
      cmocka_unit_test_prestate(batch_beyond_the_memory_limit_runs_in_parts, &subject),
  };
  const int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
  subject.devices.clear();
  return failures;
}
