#include <algorithm>
#include <array>
#include <cmath>

#include "support/reference.hpp"

#include "devices/harness/target.hpp"

namespace harness {
namespace {

using testing::Place;
using testing::Random;
using testing::Shape;
using testing::TestImage;

// Of the image's range.
constexpr double kFloatTolerance = 1e-4;
constexpr double kDoubleTolerance = 1e-9;

// Options with the storage that they point to.
struct Problem {
  explicit Problem(int iterations) {
    gpuimg_denoise_options_init(&options, sizeof options);
    options.iterations = iterations;
    options.filters = filters.data();
  }
  Problem(const Problem &) = delete;
  Problem &operator=(const Problem &) = delete;

  void add_gabor(double level, double sigma_x, double sigma_y, double degrees) {
    gpuimg_filter_init_gabor(&filters.at(options.filter_count++), sizeof(gpuimg_filter), level, sigma_x,
                             sigma_y, degrees);
  }
  void add_dirac(double level) {
    gpuimg_filter_init_dirac(&filters.at(options.filter_count++), sizeof(gpuimg_filter), level);
  }
  void use_kernel(TestImage kernel) {
    psi = std::make_unique<TestImage>(std::move(kernel));
    psi_image = psi->image();
    options.psi = &psi_image;
  }

  gpuimg_denoise_options options{};
  std::array<gpuimg_filter, 3> filters{};
  std::unique_ptr<TestImage> psi;
  gpuimg_image psi_image{};
};

// Blobs, an edge, vertical stripes and a little noise, about [least, least + range].
void paint(TestImage &image, Random &random, double least, double range) {
  std::vector<double> stripes(image.shape().width);
  std::generate(stripes.begin(), stripes.end(), [&] { return random.real(-0.15, 0.15); });
  image.fill([&](const Place &place) {
    const double blobs = std::sin(static_cast<double>(place.x + place.c) / 9) *
                         std::cos(static_cast<double>(place.y + 3 * place.z) / 7);
    const double edge = place.x > place.y ? 0.15 : -0.15;
    return least + range * (0.5 + 0.2 * blobs + edge + stripes[place.x] + random.real(-0.02, 0.02));
  });
}

void expect_reference(const Target &target, TestImage &in, TestImage &out, const Problem &problem,
                      double range) {
  const TestImage expected = reference::denoise(in, problem.options, problem.psi.get());
  target.denoise(in, out, problem.options);
  const Shape &shape = out.shape();
  const bool doubles = problem.options.precision == GPUIMG_F64 && shape.type != GPUIMG_F32;
  const double rounding = testing::is_float(shape.type) ? 0 : 0.5;
  const double tolerance = range * (doubles ? kDoubleTolerance : kFloatTolerance) + rounding;
  out.for_each([&](const Place &place) {
    const double wanted = testing::saturate(expected.get(place), shape.type);
    const double got = out.get(place);
    if (!(std::abs(got - wanted) <= tolerance) && got != wanted && !(std::isnan(got) && std::isnan(wanted))) {
      fail_msg("(%d, %d) of %d x %d, type %d to %d, is %.10g, not %.10g", static_cast<int>(place.x),
               static_cast<int>(place.y), static_cast<int>(shape.width), static_cast<int>(shape.height),
               in.shape().type, shape.type, got, wanted);
    }
  });
}

int32_t random_type(const Target &target, Random &random) {
  const auto type = random.pick<int32_t>({GPUIMG_U8, GPUIMG_U16, GPUIMG_F32, GPUIMG_F32, GPUIMG_F64,
                                          GPUIMG_I8, GPUIMG_I16, GPUIMG_U32, GPUIMG_I32});
  return type == GPUIMG_F64 && !target.has_f64 ? GPUIMG_F32 : type;
}

void choose_noise(Problem &problem, const Shape &shape, Random &random) {
  if (random.one_in(3)) {
    TestImage psi({random.between(1, std::min<int64_t>(shape.width, 9)),
                   random.between(1, std::min<int64_t>(shape.height, 9)), 1, 1, GPUIMG_F32},
                  random);
    psi.fill([&](const Place &) { return random.one_in(4) ? 0 : random.real(-0.05, 0.3); });
    problem.use_kernel(std::move(psi));
    return;
  }
  for (int64_t count = random.between(1, 2); count > 0; --count) {
    const double level = random.real(0.5, 20);
    const double sigma_x = random.real(0.5, 3);
    const double sigma_y = random.real(3, 40);
    problem.add_gabor(level, sigma_x, sigma_y, random.one_in(2) ? 0 : random.real(-180, 180));
  }
  if (random.one_in(3)) {
    problem.add_dirac(random.real(0.01, 0.5));
  }
}

// Few shapes, because a driver may compile a program for each; among them odd, prime and unit sides.
Shape random_shape(const Target &target, Random &random, bool periodic) {
  Shape shape =
      periodic && !target.brief
          ? random.pick<Shape>({{64, 48}, {45, 27}, {37, 53}, {1, 20}, {30, 1}, {1, 1}, {210, 150}})
          : Shape{random.between(periodic ? 12 : 1, periodic ? 12 : 6), periodic ? 10 : random.between(7, 8)};
  if (!periodic && !target.brief && random.one_in(2)) {
    shape = {random.between(49, 56), random.between(27, 32)};
  }
  if (random.one_in(3)) {
    shape.depth = 2;
    shape.channels = 3;
  }
  shape.type = random_type(target, random);
  return shape;
}

void random_images_match_the_reference(const Target &target) {
  for (uint32_t seed = 0; seed < (target.brief ? 5 : 48); ++seed) {
    Random random(seed);
    const bool periodic = target.brief ? seed > 0 : !random.one_in(3);
    const Shape shape = random_shape(target, random, periodic);
    const bool bytes = shape.type == GPUIMG_U8 || shape.type == GPUIMG_I8;
    const double range = bytes                           ? 250
                         : testing::is_float(shape.type) ? random.pick({1.0, 3e-3, 900.0})
                                                         : 30000;
    const bool is_unsigned = shape.type == GPUIMG_U8 || shape.type == GPUIMG_U16 || shape.type == GPUIMG_U32;
    TestImage in(shape, random);
    paint(in, random, is_unsigned ? 0 : -range / 3, range);

    Problem problem(static_cast<int>(random.between(1, target.brief ? 4 : 7)));
    choose_noise(problem, shape, random);
    gpuimg_denoise_options &options = problem.options;
    options.boundary = periodic ? GPUIMG_BOUNDARY_PERIODIC : GPUIMG_BOUNDARY_REFLECT;
    options.precision = target.has_f64 && random.one_in(4) ? GPUIMG_F64 : GPUIMG_F32;
    options.scaling = static_cast<int32_t>(random.between(GPUIMG_SCALING_DEFAULT, GPUIMG_SCALING_NONE));
    options.beta = random.pick({10.0, 10.0, 2.0, 40.0});
    options.relaxation = random.pick({1.0, 1.8, 0.7});
    options.range_max = random.one_in(4) ? 1.5 * range : 0;
    options.rms = random.one_in(4) ? 0.3 : 0;

    Shape out_shape = shape;
    out_shape.type = random.one_in(2) ? shape.type : random_type(target, random);
    TestImage out(out_shape, random);
    expect_reference(target, in, random.one_in(3) ? in : out, problem, range);
  }
}

Shape small_shape(int32_t type, int64_t depth = 1, int64_t channels = 1) {
  return {12, 10, depth, channels, type};
}

void volumes_match_the_reference(const Target &target) {
  for (uint32_t seed = 0; seed < (target.brief ? 1 : 8); ++seed) {
    Random random(seed);
    TestImage in({12, 10, seed < 6 ? 6 : 7, seed % 2 == 1 ? 2 : 1, seed % 3 == 0 ? GPUIMG_F32 : GPUIMG_U16},
                 random);
    paint(in, random, 0, 1000);
    Problem problem(target.brief ? 3 : 6);
    gpuimg_denoise_options &options = problem.options;
    options.boundary = GPUIMG_BOUNDARY_PERIODIC;
    if (seed % 4 == 1) {
      TestImage psi({2, 5, 3, 1, GPUIMG_F32}, random);
      psi.fill([&](const Place &) { return random.real(-1, 3); });
      problem.use_kernel(std::move(psi));
    } else if (seed % 4 == 2) {
      options.volume = 1;
      problem.add_gabor(8, 0.7, 9, 10);
      problem.add_dirac(0.2);
    } else {
      const std::array turns = {random.real(-90, 90), random.real(-90, 90), random.real(-90, 90)};
      gpuimg_filter_init_gabor3(problem.filters.data(), sizeof(gpuimg_filter), 10, 0.6, 8, 2, turns[0],
                                turns[1], turns[2]);
      options.filter_count = 1;
    }
    if (seed % 3 != 2) {
      options.spacing_x = 0.5;
      options.spacing_y = 0.4;
      options.spacing_z = random.real(0.2, 2);
    }
    expect_reference(target, in, in, problem, 1000);
  }
}

void the_logarithm_and_the_cosine_term_match_the_reference(const Target &target) {
  for (uint32_t seed = 0; seed < (target.brief ? 1 : 6); ++seed) {
    Random random(seed);
    TestImage in(small_shape(seed % 2 == 0 ? GPUIMG_F32 : GPUIMG_I16, 2), random);
    paint(in, random, seed % 3 == 2 ? -400 : 50, 1000);
    in.set({3, 4}, seed < 3 ? 0 : 500);
    Problem problem(4);
    problem.options.boundary = GPUIMG_BOUNDARY_PERIODIC;
    problem.options.noise_kind = GPUIMG_NOISE_MULTIPLICATIVE;
    problem.add_gabor(2, 1.2, 20, 5);
    problem.filters[0].frequency = random.real(0, 2);
    problem.filters[0].phase_degrees = random.real(-180, 180);
    expect_reference(target, in, in, problem, 1000);
  }
}

// The first slice is so faint that it settles at the first test, and the others take their own times.
void each_slice_stops_at_the_tolerance_on_its_own(const Target &target) {
  Random random(5);
  TestImage in(small_shape(GPUIMG_F32, 3));
  paint(in, random, 0, 1);
  in.fill([&](const Place &place) { return in.get(place) * (place.z == 0 ? 0.01 : place.z == 1 ? 0.3 : 1); });
  Problem problem(target.brief ? 6 : 40);
  problem.options.boundary = GPUIMG_BOUNDARY_PERIODIC;
  problem.options.tolerance = 3e-3;
  problem.add_gabor(10, 0.5, 30, 0);
  expect_reference(target, in, in, problem, 1);
}

void many_iterations_stay_within_tolerance(const Target &target) {
  if (target.brief) {
    skip();
  }
  Random random(1);
  TestImage in({56, 32, 1, 1, GPUIMG_F32});
  paint(in, random, 0, 1);
  Problem problem(100);
  problem.add_gabor(20, 1, 1000, 0);
  expect_reference(target, in, in, problem, 1);
}

void a_constant_image_comes_back_as_it_was(const Target &target) {
  for (const double value : {0.0, -7.25, 3e30}) {
    TestImage image(small_shape(GPUIMG_F32));
    image.fill([&](const Place &) { return value; });
    const std::vector<std::byte> before = image.bytes();
    Problem problem(4);
    problem.options.boundary = GPUIMG_BOUNDARY_PERIODIC;
    problem.add_gabor(10, 1, 30, 0);
    target.denoise(image, image, problem.options);
    assert_true(image.bytes() == before);
  }
}

void nan_and_infinite_pixels_stay_and_the_rest_is_denoised(const Target &target) {
  for (const int32_t boundary : {GPUIMG_BOUNDARY_PERIODIC, GPUIMG_BOUNDARY_REFLECT}) {
    Random random(2);
    TestImage image({6, 8, 1, 1, GPUIMG_F32});
    paint(image, random, 0, 1);
    image.set({2, 3}, NAN);
    image.set({5, 7}, INFINITY);
    image.set({0, 5}, -HUGE_VAL);
    const double before = image.get({3, 3});
    Problem problem(3);
    problem.options.boundary = boundary;
    problem.add_gabor(10, 0.5, 30, 0);
    expect_reference(target, image, image, problem, 1);
    assert_true(std::isnan(image.get({2, 3})) && image.get({5, 7}) == INFINITY);
    assert_true(std::abs(image.get({3, 3}) - before) > 1e-3);
  }
}

void alpha_is_neither_measured_nor_changed(const Target &target) {
  Random random(3);
  TestImage in(small_shape(GPUIMG_U16, 2, 4), random);
  in.has_alpha = true;
  paint(in, random, 0, 1000);
  in.set({4, 4, 1, 3}, 65535);
  Problem problem(3);
  problem.options.boundary = GPUIMG_BOUNDARY_PERIODIC;
  problem.add_gabor(10, 0.5, 30, 0);
  TestImage out(small_shape(GPUIMG_F32, 2, 4), random);
  expect_reference(target, in, out, problem, 1000);
  assert_true(out.get({4, 4, 1, 3}) == 65535 && out.get({5, 6, 0, 3}) == in.get({5, 6, 0, 3}));
}

// The stack is too deep for one batch, and its last batch is a partial one.
void a_slice_depends_only_on_itself_given_range_and_rms(const Target &target) {
  if (target.brief) {
    skip();
  }
  Random random(4);
  TestImage stack({210, 150, 135, 1, GPUIMG_F32});
  paint(stack, random, 0, 1);
  const TestImage original = stack;
  Problem problem(3);
  problem.options.boundary = GPUIMG_BOUNDARY_PERIODIC;
  problem.options.range_max = 1;
  problem.options.rms = 0.5;
  problem.add_gabor(10, 0.5, 30, 0);
  target.denoise(stack, stack, problem.options);
  for (const int64_t z : {0, 77, 134}) {
    TestImage slice({210, 150, 1, 1, GPUIMG_F32});
    slice.fill([&](const Place &place) { return original.get({place.x, place.y, z}); });
    expect_reference(target, slice, slice, problem, 1);
    slice.for_each([&](const Place &place) {
      assert_true(std::abs(slice.get(place) - stack.get({place.x, place.y, z})) < 1e-5);
    });
  }
}

// Without the fused kernels these sizes take no shortcut, and an OpenCL FFT compiles a program for each.
void skip_unless_shortcuts_apply(const Target &target) {
  const char *fft = std::getenv("GPUIMG_OPENCL_FFT");
  if (target.device.starts_with("opencl") && (fft == nullptr || std::string(fft) != "fused")) {
    skip();
  }
}

void expect_periodic_reference(const Target &target, const Shape &shape, Problem &problem) {
  Random random(static_cast<uint32_t>(shape.width + shape.height));
  TestImage image(shape, random);
  paint(image, random, 0, 1);
  image.set({shape.width - 1, shape.height / 2}, NAN);
  problem.options.boundary = GPUIMG_BOUNDARY_PERIODIC;
  expect_reference(target, image, image, problem, 1);
}

// Sixteen times each radix; then two and three radices, a row of several rounds, and a last slab of one row.
void shortcut_fused_transforms_take_every_radix(const Target &target) {
  skip_unless_shortcuts_apply(target);
  std::vector<std::array<int64_t, 2>> sides = {{48, 32}};
  if (!target.brief) {
    sides.insert(sides.end(), {{32, 48},
                               {64, 256},
                               {80, 240},
                               {96, 224},
                               {112, 192},
                               {128, 160},
                               {144, 144},
                               {160, 128},
                               {192, 112},
                               {224, 96},
                               {240, 80},
                               {256, 64},
                               {784, 32},
                               {2000, 32},
                               {2688, 32},
                               {32, 2000},
                               {32, 2160}});
  }
  for (const auto [width, height] : sides) {
    Problem problem(3);
    problem.add_gabor(5, 0.6, 3, 25);
    expect_periodic_reference(target, {width, height, 1, 1, GPUIMG_F32}, problem);
  }
}

// Bands along either axis, from a few frequencies to a third of them, and off the axis.
void shortcut_long_filters_lose_nothing_to_their_band(const Target &target) {
  skip_unless_shortcuts_apply(target);
  for (const double degrees : {0.0, 90.0, 10.0}) {
    for (const double length : {4.0, 18.0}) {
      Problem problem(target.brief ? 3 : 8);
      problem.add_gabor(20, 1, length, degrees);
      if (!target.brief) {
        expect_periodic_reference(target, {224, 192, 1, 1, GPUIMG_F32}, problem);
      } else if (degrees != 10 && length > 4) {
        expect_periodic_reference(
            target, degrees == 0 ? Shape{32, 192, 1, 1, GPUIMG_F32} : Shape{192, 32, 1, 1, GPUIMG_F32},
            problem);
      }
    }
  }
}

// The larger weights are just below and far above the strongest kernel that recursions are trusted with.
void shortcut_kernels_of_one_line_match_at_any_strength(const Target &target) {
  skip_unless_shortcuts_apply(target);
  for (const bool upright : {false, true}) {
    for (const double weight : {0.2, 1.5, 100.0}) {
      if (target.brief && weight != 0.2) {
        continue;
      }
      TestImage psi({upright ? 1 : 20, upright ? 20 : 1, 1, 1, GPUIMG_F32});
      psi.fill([&](const Place &) { return weight; });
      Problem problem(target.brief ? 3 : 20);
      problem.use_kernel(std::move(psi));
      expect_periodic_reference(
          target, target.brief ? Shape{32, 48, 1, 1, GPUIMG_F32} : Shape{96, 80, 1, 1, GPUIMG_F32}, problem);
    }
  }
}

// Shares of a stack in host memory overlap on a GPU.
void shortcut_overlapped_slices_keep_their_places(const Target &target) {
  skip_unless_shortcuts_apply(target);
  if (target.brief || target.memory != nullptr) {
    skip();
  }
  constexpr int64_t kKinds = 7;
  Random random(5);
  TestImage kinds({256, 256, kKinds, 1, GPUIMG_U16});
  paint(kinds, random, 1000, 30000);
  TestImage stack({256, 256, 150, 1, GPUIMG_U16});
  stack.fill([&](const Place &place) { return kinds.get({place.x, place.y, place.z % kKinds}); });
  Problem problem(3);
  problem.options.boundary = GPUIMG_BOUNDARY_PERIODIC;
  problem.options.range_max = 32000;
  problem.options.rms = 0.5;
  problem.add_gabor(10, 0.5, 30, 0);
  expect_reference(target, kinds, kinds, problem, 32000);
  target.denoise(stack, stack, problem.options);
  int64_t wrong = 0;
  stack.for_each([&](const Place &place) {
    wrong += stack.get(place) != kinds.get({place.x, place.y, place.z % kKinds}) ? 1 : 0;
  });
  assert_int_equal(wrong, 0);
}

}  // namespace

std::vector<Case> denoise_cases() {
  return {HARNESS_CASE(denoise, random_images_match_the_reference),
          HARNESS_CASE(denoise, volumes_match_the_reference),
          HARNESS_CASE(denoise, the_logarithm_and_the_cosine_term_match_the_reference),
          HARNESS_CASE(denoise, each_slice_stops_at_the_tolerance_on_its_own),
          HARNESS_CASE(denoise, many_iterations_stay_within_tolerance),
          HARNESS_CASE(denoise, a_constant_image_comes_back_as_it_was),
          HARNESS_CASE(denoise, nan_and_infinite_pixels_stay_and_the_rest_is_denoised),
          HARNESS_CASE(denoise, alpha_is_neither_measured_nor_changed),
          HARNESS_CASE(denoise, a_slice_depends_only_on_itself_given_range_and_rms),
          HARNESS_CASE(denoise, shortcut_fused_transforms_take_every_radix),
          HARNESS_CASE(denoise, shortcut_long_filters_lose_nothing_to_their_band),
          HARNESS_CASE(denoise, shortcut_kernels_of_one_line_match_at_any_strength),
          HARNESS_CASE(denoise, shortcut_overlapped_slices_keep_their_places)};
}

}  // namespace harness
