// A small Canny and a small solve, which any device must answer as the CPU does.
#pragma once

#include <cmath>

#include "support/test_image.hpp"

#include "support/testing.hpp"

namespace testing {

enum class Job { canny, denoise };

// A context with its cache in `cache`, or in the usual place.
class Calls {
 public:
  explicit Calls(const char *cache = nullptr) {
    gpuimg_context_options options;
    gpuimg_context_options_init(&options, sizeof options);
    options.cache_dir = cache;
    gpuimg_context *made = nullptr;
    expect_ok(gpuimg_context_create(&options, &made, report), report);
    context_.reset(made);
  }

  gpuimg_status run(Job job, const gpuimg_image &in, const gpuimg_image &out, const char *device) {
    if (job == Job::canny) {
      auto options = with_common_fields(gpuimg_canny_options_init, device);
      options.has_thresholds = 1;
      options.low = 200;
      options.high = 700;
      options.mask = mask;
      return gpuimg_canny(context_.get(), &in, &out, &options, report);
    }
    gpuimg_filter filter;
    gpuimg_filter_init_gabor(&filter, sizeof filter, 10, 0.5, 30, 0);
    auto options = with_common_fields(gpuimg_denoise_options_init, device);
    options.filters = &filter;
    options.filter_count = 1;
    options.iterations = 3;
    options.boundary = GPUIMG_BOUNDARY_PERIODIC;
    options.precision = precision;
    return gpuimg_denoise(context_.get(), &in, &out, &options, report);
  }

  [[nodiscard]] TestImage input(Job job) const {
    Shape typed = shape;
    typed.type = job == Job::canny ? GPUIMG_U8 : GPUIMG_F32;
    TestImage image(typed);
    Random random(1);
    image.fill([&](const Place &) { return random.real(0, kRange); });
    return image;
  }

  bool matches_cpu(Job job, const TestImage &result) {
    TestImage expected = input(job);
    expect_ok(run(job, expected.image(), expected.image(), "cpu"), report);
    bool matches = true;
    result.for_each([&](const Place &place) {
      matches = matches && std::abs(result.get(place) - expected.get(place)) <= tolerance * kRange;
    });
    return matches;
  }

  bool is_right(Job job) {
    TestImage in = input(job);
    TestImage out(in.shape());
    expect_ok(run(job, in.image(), out.image(), kDevice), report);
    assert_string_equal(gpuimg_report_device(report), kDevice);
    return matches_cpu(job, out);
  }

  // The call is in place, and must leave its image as it was.
  void expect_failure(Job job, gpuimg_status status, const std::string &cause) {
    TestImage image = input(job);
    expect_error(run(job, image.image(), image.image(), kDevice), report, status, cause);
    assert_true(image.bytes() == input(job).bytes());
  }

  Report report;
  Shape shape{12, 10};
  double tolerance = 1e-4;  // of the range
  int32_t precision = GPUIMG_F32;
  const gpuimg_image *mask = nullptr;
  void *stream = nullptr;  // for calls that name no device
  bool use_stream = false;

 private:
  static constexpr double kRange = 255;
  static constexpr const char *kDevice = "opencl:0";

  template <class Options>
  Options with_common_fields(void (*init)(Options *, size_t), const char *device) const {
    Options options;
    init(&options, sizeof options);
    options.device = device;
    if (use_stream && device == nullptr) {
      options.stream = stream;
      options.use_stream = 1;
    }
    return options;
  }

  Owned<gpuimg_context, gpuimg_context_destroy> context_;
};

}  // namespace testing
