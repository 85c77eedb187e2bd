// Canny beyond OpenCV's: other types, blur, masks, measured thresholds, points, pinned memory.
#include <algorithm>
#include <cstring>
#include <numbers>

#include "canny/edges.hpp"

namespace harness {
namespace {

TestImage random_mask(const Shape &shape, Random &random) {
  TestImage mask({shape.width, shape.height}, random);
  mask.fill(
      [&](const Place &place) { return (place.x / 9 + place.y / 7) % 4 == 0 ? 0 : random.real(1, 255); });
  return mask;
}

void random_options_match_the_reference(const Target &target) {
  int64_t edges = 0;
  for (uint32_t seed = 0; seed < (target.brief ? 10 : 150); ++seed) {
    Random random(seed);
    gpuimg_canny_options options = thresholds(random.real(0, 60), random.real(0, 250));
    options.gradients = seed % 5 == 0 ? 1 : 0;
    options.sigma = options.gradients == 0 && random.one_in(2) ? random.pick({0.1, 0.7, 1.4, 3.0}) : 0;
    options.aperture = random.pick<int32_t>({3, 3, 3, 5, 7, GPUIMG_APERTURE_SCHARR});
    options.l2 = random.one_in(2) ? 1 : 0;
    const int64_t largest = target.brief ? 30 : random.pick({6, 60, 60, 270});
    Shape shape{random.between(1, largest), random.between(1, largest), random.pick({1, 1, 2}),
                options.gradients != 0 ? 2 : random.pick({1, 1, 3})};
    shape.type = random.pick<int32_t>({GPUIMG_U8, GPUIMG_U16, GPUIMG_F32, GPUIMG_F32, GPUIMG_I16, GPUIMG_I32,
                                       target.has_f64 ? GPUIMG_F64 : GPUIMG_I8});
    shape.type = seed % 10 == 0 ? GPUIMG_I16 : shape.type;
    TestImage in(shape, random);
    paint(in, random);
    const double gain = shape.type == GPUIMG_U8 ? 1 : testing::is_float(shape.type) ? 1 / 255.0 : 257;
    const double offset = shape.type == GPUIMG_I16 || options.gradients != 0 ? 128 : 0;
    in.fill([&](const Place &place) { return (in.get(place) - offset) * gain; });
    options.low *= gain;
    options.high *= gain;
    // Quantiles come from the float magnitudes, which are the integer ones only at aperture 3 without a blur.
    const bool in_floats = shape.type != GPUIMG_U8 || (options.sigma > 0 && options.l2 != 0);
    if (random.one_in(4) && options.gradients == 0 &&
        (in_floats || (options.aperture == 3 && options.sigma == 0))) {
      options.quantiles = 1;
      options.low = random.real(0, 1);
      options.high = random.pick({0.5, 0.9, 1.0});
    }
    TestImage mask = random_mask(shape, random);
    TestImage out({shape.width, shape.height, shape.depth}, random);
    edges += expect_reference(target, in, out, options, random.one_in(3) ? &mask : nullptr);
  }
  assert_true(edges > 100);
}

// Each sigma lies next to a change in the arithmetic. Black and white gives the largest gradients.
void blurred_bytes_match_the_reference(const Target &target) {
  uint32_t seed = 0;
  int64_t edges = 0;
  for (const double sigma : {1.17, 0.16, 0.2, 0.3, 1.16, 2.49, 2.5}) {
    for (int round = 0; round < (target.brief ? 1 : 4) && (!target.brief || seed == 0); ++round) {
      Random random(seed++);
      const int64_t largest = target.brief ? 40 : 230;
      TestImage in({random.between(16, largest), random.between(16, largest), 1, round == 3 ? 3 : 1}, random);
      paint(in, random);
      if (round == 0) {
        in.fill([](const Place &place) { return (place.x + place.y) / 23 % 2 * 255; });
      }
      gpuimg_canny_options options = thresholds(random.real(0, 10), random.real(10, 90));
      options.sigma = sigma;
      options.l2 = round == 2 ? 1 : 0;
      edges += expect_reference(target, in, options);
    }
  }
  assert_true(edges > 20);
}

void a_flat_frame_has_no_edges_after_a_blur(const Target &target) {
  TestImage in({37, 29});
  in.fill([](const Place &) { return 201; });
  for (const double sigma : {1.4, 8.0}) {
    gpuimg_canny_options options = thresholds(0, 0);
    options.sigma = sigma;
    assert_int_equal(expect_reference(target, in, options), 0);
  }
}

void samples_that_are_not_finite_have_no_edges_around_them(const Target &target) {
  TestImage in({40, 20, 1, 1, GPUIMG_F32});
  in.fill([](const Place &place) { return place.x < 30 ? 1e-40 * static_cast<double>(place.y) : 1; });
  in.set({4, 4}, NAN);
  in.set({12, 12}, INFINITY);
  in.set({20, 0}, -3e38);
  for (const double sigma : {0.0, 1.0}) {
    gpuimg_canny_options options = thresholds(0, 0);
    options.sigma = sigma;
    assert_int_equal(expect_reference(target, in, options), 20);
  }
}

// A bright disk off the pixel grid, each pixel as bright as the share of it that is covered.
constexpr double kCentreX = 31.3;
constexpr double kCentreY = 30.6;
constexpr double kRadius = 21.4;

double disk(const Place &place) {
  double covered = 0;
  for (int row = 0; row < 8; ++row) {
    for (int column = 0; column < 8; ++column) {
      const double x = static_cast<double>(place.x) + (column - 3.5) / 8;
      const double y = static_cast<double>(place.y) + (row - 3.5) / 8;
      covered += std::hypot(x - kCentreX, y - kCentreY) < kRadius ? 1 : 0;
    }
  }
  return covered / 64;
}

void automatic_thresholds_find_the_outline_at_any_contrast(const Target &target) {
  Random random(5);
  TestImage in({64, 64, 3, 1, GPUIMG_F32});
  in.fill(
      [&](const Place &place) { return std::pow(100, place.z - 1) * (disk(place) + random.real(0, 0.05)); });
  gpuimg_canny_options options;
  gpuimg_canny_options_init(&options, sizeof options);
  TestImage out({64, 64, 3});
  target.canny(in, out, options);
  std::vector<int> found(3);
  out.for_each([&](const Place &place) {
    const double radius =
        std::hypot(static_cast<double>(place.x) - kCentreX, static_cast<double>(place.y) - kCentreY);
    assert_true(out.get(place) == 0 || std::abs(radius - kRadius) < 1.5);
    found[place.z] += out.get(place) != 0 ? 1 : 0;
  });
  assert_true(*std::min_element(found.begin(), found.end()) > 5.6 * kRadius);
}

void points_lie_within_a_tenth_of_a_pixel_of_a_circle(const Target &target) {
  if (target.memory != nullptr) {
    skip();
  }
  for (const double sigma : {0.0, 1.0, 2.0}) {
    TestImage image({64, 64});
    image.fill([](const Place &place) { return 20 + 200 * disk(place); });
    std::vector<gpuimg_edge_point> points;
    gpuimg_canny_options options = thresholds(50, 150);
    options.sigma = sigma;
    options.user_data = &points;
    options.on_points = [](void *kept, int64_t, const gpuimg_edge_point *found, size_t count) {
      static_cast<std::vector<gpuimg_edge_point> *>(kept)->assign(found, found + count);
      return 0;
    };
    target.canny(image, image, options);
    assert_int_equal(points.size(), count_edges(image));
    assert_true(points.size() > 100);
    double squares = 0;
    for (const gpuimg_edge_point &point : points) {
      squares += std::pow(std::hypot(point.x - kCentreX, point.y - kCentreY) - kRadius, 2);
      const double inwards = std::atan2(kCentreY - point.y, kCentreX - point.x) * 180 / std::numbers::pi;
      assert_true(std::abs(std::remainder(point.degrees - inwards, 360)) < 5 && point.strength > 100);
    }
    assert_true(std::sqrt(squares / static_cast<double>(points.size())) < 0.1);
  }
}

// Enough frames for the copies to overlap.
void a_batch_in_pinned_memory_has_the_edges_of_each_frame(const Target &target) {
  if (target.memory != nullptr || target.brief) {
    skip();
  }
  constexpr int64_t kSide = 500;
  constexpr int64_t kFrames = 43;
  constexpr int64_t kFrameBytes = kSide * kSide;
  const testing::Report report;
  gpuimg_buffer *created = nullptr;
  testing::expect_ok(gpuimg_buffer_create(target.context, target.device.c_str(), 2 * kFrames * kFrameBytes,
                                          &created, report),
                     report);
  const testing::Owned<gpuimg_buffer, gpuimg_buffer_destroy> buffer(created);
  auto *pixels = static_cast<std::byte *>(gpuimg_buffer_data(created));
  std::byte *edges = pixels + kFrames * kFrameBytes;
  assert_int_equal(reinterpret_cast<uintptr_t>(pixels) % 64, 0);

  gpuimg_canny_options options = thresholds(300, 900);
  options.device = target.device.c_str();
  std::vector<TestImage> frames = {noise_image(kSide, kSide, 1), noise_image(kSide, kSide, 2),
                                   noise_image(kSide, kSide, 3)};
  const auto samples = [](TestImage &image) { return image.bytes().data() + image.image().offset; };
  for (int64_t z = 0; z < kFrames; ++z) {
    std::memcpy(pixels + z * kFrameBytes, samples(frames[z % 3]), kFrameBytes);
  }
  gpuimg_image in;
  gpuimg_image_init(&in, sizeof in, pixels, GPUIMG_U8, kSide, kSide, 1);
  in.depth = kFrames;
  gpuimg_image out = in;
  out.data = edges;
  testing::expect_ok(gpuimg_canny(target.context, &in, &out, &options, report), report);
  for (TestImage &frame : frames) {
    frame = reference::canny(frame, options);
  }
  for (int64_t z = 0; z < kFrames; ++z) {
    assert_true(std::memcmp(edges + z * kFrameBytes, samples(frames[z % 3]), kFrameBytes) == 0);
  }
}

}  // namespace

std::vector<Case> canny_option_cases() {
  return {HARNESS_CASE(canny, random_options_match_the_reference),
          HARNESS_CASE(canny, blurred_bytes_match_the_reference),
          HARNESS_CASE(canny, a_flat_frame_has_no_edges_after_a_blur),
          HARNESS_CASE(canny, samples_that_are_not_finite_have_no_edges_around_them),
          HARNESS_CASE(canny, automatic_thresholds_find_the_outline_at_any_contrast),
          HARNESS_CASE(canny, points_lie_within_a_tenth_of_a_pixel_of_a_circle),
          HARNESS_CASE(canny, a_batch_in_pinned_memory_has_the_edges_of_each_frame)};
}

}  // namespace harness
