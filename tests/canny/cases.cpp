#include <algorithm>
#include <cmath>
#include <future>

#include "canny/edges.hpp"

namespace harness {
namespace {

void random_frames_match_the_reference(const Target &target) {
  for (uint32_t seed = 0; seed < (target.brief ? 8 : 150); ++seed) {
    Random random(seed);
    const int64_t largest = target.brief ? 40 : random.pick({12, 70, 70, 300});
    Shape shape{random.between(1, largest), random.between(1, largest), random.pick({1, 1, 3}),
                random.pick({1, 1, 1, 2, 3, 4})};
    shape.width = random.one_in(4) ? (shape.width + 7) / 8 * 8 : shape.width;
    TestImage in(shape, random);
    in.has_alpha = shape.channels > 1 && random.one_in(3);
    paint(in, random);
    gpuimg_canny_options options = thresholds(random.real(0, 120), random.real(0, 500));
    options.aperture = random.pick<int32_t>({3, 3, 3, 5, 7, GPUIMG_APERTURE_SCHARR});
    options.l2 = random.one_in(3) ? 1 : 0;
    const double gain = options.aperture == 7   ? 160
                        : options.aperture == 5 ? 12
                        : options.aperture == 3 ? 1
                                                : 4;
    options.low *= gain;
    options.high *= gain;
    TestImage out({shape.width, shape.height, shape.depth}, random);
    expect_reference(target, in, shape.channels == 1 && random.one_in(3) ? in : out, options);
  }
}

void single_rows_and_columns_have_edges(const Target &target) {
  const int64_t length = target.brief ? 150 : 70001;
  for (TestImage in : {noise_image(length, 1, 1), noise_image(1, length, 2)}) {
    assert_true(expect_reference(target, in, thresholds(50, 150)) > length / 10);
  }
}

void edges_that_touch_the_border_are_kept(const Target &target) {
  TestImage in({136, 40});
  in.fill([](const Place &place) { return (place.x >= 1) != (place.y >= 39) ? 200 : 0; });
  TestImage out({136, 40});
  expect_reference(target, in, out, thresholds(50, 150));
  assert_true(out.get({0, 0}) == 255 && out.get({135, 38}) == 255);
}

void extreme_thresholds_are_taken_literally(const Target &target) {
  TestImage in = noise_image(37, 21, 3);
  for (const int32_t l2 : {0, 1}) {
    const auto edges = [&](double low, double high) {
      gpuimg_canny_options options = thresholds(low, high);
      options.l2 = l2;
      return expect_reference(target, in, options);
    };
    assert_int_equal(edges(0, 0x1p31), 0);
    assert_int_equal(edges(40000, 70000), 0);
    assert_int_equal(edges(INFINITY, 10), 0);
    assert_true(edges(0, 0) > 100);
    assert_int_equal(edges(-INFINITY, -0.5), edges(0, 0));
  }
}

void a_long_weak_edge_survives_from_one_strong_end(const Target &target) {
  const int64_t length = target.brief ? 300 : 70000;
  for (const bool upright : {false, true}) {
    for (const int64_t strong_end : {int64_t{0}, length - 1}) {
      TestImage in(upright ? Shape{6, length} : Shape{length, 6});
      in.fill([&](const Place &place) {
        const int64_t distance = std::abs((upright ? place.y : place.x) - strong_end);
        return (upright ? place.x : place.y) < 3 ? 0 : std::max<int64_t>(20, 60 - distance);
      });
      assert_true(expect_reference(target, in, thresholds(50, 150)) >= length);
      assert_int_equal(expect_reference(target, in, thresholds(50, 500)), 0);
    }
  }
}

void a_weak_spiral_survives_from_one_strong_end(const Target &target) {
  const int64_t side = target.brief ? 136 : 700;
  TestImage in({side, side});
  in.fill([&](const Place &place) {
    const double x = static_cast<double>(place.x) - static_cast<double>(side) / 2;
    const double y = static_cast<double>(place.y) - static_cast<double>(side) / 2;
    const double radius = std::hypot(x, y);
    return 128 + std::max(16.0, 70 - 4 * radius) * std::sin(radius * 0.6 + std::atan2(y, x));
  });
  assert_true(expect_reference(target, in, thresholds(20, 150)) > side * side / 10);
  assert_int_equal(expect_reference(target, in, thresholds(20, 1000)), 0);
}

// From half a megabyte on, threads stage a frame for a GPU, and its edges come back as bits.
void large_frames_in_host_memory_match_the_reference(const Target &target) {
  if (target.memory != nullptr || target.brief) {
    skip();
  }
  for (const Shape &shape : {Shape{1001, 533}, Shape{333, 201, 9}}) {
    Random random(shape.width);
    TestImage in(shape);
    in.fill([&](const Place &) { return random.real(0, 60); });
    const TestImage expected = reference::canny(in, thresholds(20, 200));
    assert_true(count_edges(expected) > 10000);
    TestImage packed(shape);
    TestImage strided(shape, random);
    for (TestImage *out : {&packed, &strided, &in}) {
      target.canny(in, *out, thresholds(20, 200));
      assert_int_equal(count_differences(expected, *out), 0);
    }
  }
}

int repetitions() {
  const char *wish = std::getenv("GPUIMG_TEST_REPETITIONS");
  return wish != nullptr ? std::stoi(wish) : 25;
}

// Few strong pixels among dense weak ones make the most contended merges.
void noise_gives_the_same_edges_every_time(const Target &target) {
  TestImage in = target.brief ? noise_image(140, 40, 4) : noise_image(640, 480, 4);
  const gpuimg_canny_options options = thresholds(0, 1100);
  const TestImage expected = reference::canny(in, options);
  assert_true(count_edges(expected) > 500);
  TestImage out({in.shape().width, in.shape().height});
  for (int run = 0; run < (target.brief ? 1 : repetitions()); ++run) {
    target.canny(in, out, options);
    assert_int_equal(count_differences(expected, out), 0);
  }
}

void ten_threads_get_their_own_edges(const Target &target) {
  if (target.memory != nullptr || target.brief) {
    skip();
  }
  std::vector<std::future<int64_t>> threads;
  for (uint32_t seed = 0; seed < 10; ++seed) {
    threads.push_back(std::async(std::launch::async, [&target, seed] {
      TestImage in = noise_image(300 + seed, 240, seed);
      TestImage out({300 + seed, 240});
      gpuimg_canny_options options = thresholds(100, 700);
      options.device = target.device.c_str();
      const TestImage expected = reference::canny(in, options);
      const gpuimg_image from = in.image();
      const gpuimg_image to = out.image();
      int64_t wrong = 0;
      for (int run = 0; run < 5; ++run) {
        wrong +=
            gpuimg_canny(target.context, &from, &to, &options, nullptr) + count_differences(expected, out);
      }
      return wrong;
    }));
  }
  for (std::future<int64_t> &thread : threads) {
    assert_int_equal(thread.get(), 0);
  }
}

}  // namespace

std::vector<Case> canny_cases() {
  return {HARNESS_CASE(canny, random_frames_match_the_reference),
          HARNESS_CASE(canny, single_rows_and_columns_have_edges),
          HARNESS_CASE(canny, edges_that_touch_the_border_are_kept),
          HARNESS_CASE(canny, extreme_thresholds_are_taken_literally),
          HARNESS_CASE(canny, a_long_weak_edge_survives_from_one_strong_end),
          HARNESS_CASE(canny, a_weak_spiral_survives_from_one_strong_end),
          HARNESS_CASE(canny, large_frames_in_host_memory_match_the_reference),
          HARNESS_CASE(canny, noise_gives_the_same_edges_every_time),
          HARNESS_CASE(canny, ten_threads_get_their_own_edges)};
}

}  // namespace harness
