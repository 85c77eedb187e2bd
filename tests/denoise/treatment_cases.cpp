// The treatments on every device, against the CPU's result and against the truth.
#include "devices/harness/target.hpp"

#include "denoise/faults.hpp"

namespace harness {
namespace {

using namespace testing;

// The picture's slices go to the channels, if there are several.
TestImage image_of(const Picture &picture, int32_t type, int64_t channels, double peak) {
  Random random(static_cast<uint32_t>(picture.width + type));
  TestImage image({picture.width, picture.height, picture.depth / channels, channels, type}, random);
  image.fill([&](const Place &at) { return peak * picture.at(at.x, at.y, at.z * channels + at.c); });
  return image;
}

Picture expect_as_on_cpu(const Target &target, const Picture &striped, Denoiser &denoiser,
                         int32_t type = GPUIMG_F32, int64_t channels = 1) {
  const double peak = is_float(type) ? 1 : 30000;
  TestImage image = image_of(striped, type, channels, peak);
  TestImage expected = image;
  const gpuimg_image both = expected.image();
  expect_ok(gpuimg_denoise(nullptr, &both, &both, denoiser.all_options(), denoiser.report), denoiser.report);
  target.denoise(image, image, denoiser.options);
  const double tolerance = 1e-4 * (denoiser.report.number("range_max") - denoiser.report.number("range_min"));
  return changed(striped, [&](double, const Place &at) {
    const Place place{at.x, at.y, at.z / channels, at.z % channels};
    if (!std::isnan(image.get(place)) || !std::isnan(expected.get(place))) {
      expect_between(std::abs(image.get(place) - expected.get(place)), 0,
                     tolerance + (is_float(type) ? 0 : 1), "the difference from the CPU");
    }
    return image.get(place) / peak;
  });
}

void expect_found(const Target &target, const Picture &striped, const Picture &truth, const char *kind,
                  int32_t type) {
  Denoiser automatic;
  const Picture result = expect_as_on_cpu(target, striped, automatic, type);
  assert_string_equal(gpuimg_report_text(automatic.report, "kind"), kind);
  expect_between(gain_in_db(result, striped, truth), 5, kAny, "the gain in dB");
}

void each_kind_is_found_and_removed(const Target &target) {
  if (target.brief) {
    skip();
  }
  const Picture truth = scene(203, 171);
  Picture lined = with_lines(truth, 0.1, 0.03);
  for (int64_t y = 0; y < lined.height; ++y) {
    lined.at(77, y) = 0;
  }
  expect_found(target, lined, truth, "lines", GPUIMG_U16);
  expect_found(target, turned(with_lines(truth, 0, 0.05)), turned(truth), "lines", GPUIMG_F32);
  expect_found(target, with_shadows(truth, 4), truth, "shadows", GPUIMG_F32);
  expect_found(target, turned(with_shadows(truth)), turned(truth), "shadows", GPUIMG_I32);
  expect_found(target, truth + stripes_for(truth, {0.7, 40, 25}), truth, "streaks", GPUIMG_F32);
}

void each_colour_loses_its_own_stripes(const Target &target) {
  if (target.brief) {
    skip();
  }
  const Picture truth = scene(203, 171);
  const Picture striped = stack_of({with_lines(truth, 0.1, 0.03), truth, with_shadows(truth)});
  Denoiser automatic;
  const Picture result = expect_as_on_cpu(target, striped, automatic, GPUIMG_F32, 3);
  assert_true(slice_of(result, 1).values == truth.values);
  for (const int64_t colour : {0, 2}) {
    expect_between(gain_in_db(slice_of(result, colour), slice_of(striped, colour), truth), 5, kAny,
                   "the gain in dB");
  }
}

void drawn_lines_stay_while_stripes_go(const Target &target) {
  if (target.brief) {
    skip();
  }
  const auto outlined = [](const Picture &picture) {
    return changed(picture, [&](double value, const Place &at) {
      return std::min({at.x, at.y, picture.width - 1 - at.x, picture.height - 1 - at.y}) == 9 ? 1.5 : value;
    });
  };
  const Picture truth = scene(203, 171);
  const Picture striped = outlined(with_lines(truth, 0.1, 0.03));
  Denoiser automatic;
  const Picture result = expect_as_on_cpu(target, striped, automatic);
  assert_true(outlined(result).values == result.values);
  expect_between(gain_in_db(result, striped, outlined(truth)), 5, kAny, "the gain in dB");
}

// Between them, these run every kernel.
void given_treatments_keep_nan_and_the_range(const Target &target) {
  Picture striped = turned(with_shadows(turned(with_lines(scene(33, 26, 2), 0.1, 0.03)), 5));
  striped.at(5, 7) = NAN;
  for (const char *text :
       {"lines,log=1,period=32", "shadows,degrees=85", "streaks,level=5,width=0.5,length=20"}) {
    Denoiser denoiser{treatment("mend"), treatment(text)};
    denoiser.options.iterations = 3;
    denoiser.options.boundary = GPUIMG_BOUNDARY_PERIODIC;
    denoiser.options.clip = 1;
    const Picture result = expect_as_on_cpu(target, striped, denoiser, GPUIMG_F32, 2);
    assert_true(std::isnan(result.at(5, 7)));
    const Picture change = combine(slice_of(result, 0), slice_of(striped, 0), std::minus<>());
    assert_true(std::ranges::count_if(change.values, [](float value) { return std::abs(value) > 0; }) > 100);
    assert_true(std::ranges::none_of(result.values, [&](float value) {
      return value < denoiser.report.number("range_min") || value > denoiser.report.number("range_max");
    }));
    if (target.brief && text[0] == 's') {
      return;
    }
  }
}

void a_stack_is_treated_slice_by_slice_and_along_z(const Target &target) {
  if (target.brief) {
    skip();
  }
  const Picture truth = scene(96, 80, 40);
  Denoiser automatic;
  const Picture lined = with_lines(truth, 0.1, 0.03);
  expect_between(gain_in_db(expect_as_on_cpu(target, lined, automatic), lined, truth), 5, kAny,
                 "the gain in dB");
  automatic.options.along = GPUIMG_ALONG_Z;
  expect_between(gain_in_db(expect_as_on_cpu(target, lined, automatic), lined, truth), 3, kAny,
                 "the gain along z");
}

}  // namespace

std::vector<Case> treatment_cases() {
  return {HARNESS_CASE(treat, each_kind_is_found_and_removed),
          HARNESS_CASE(treat, each_colour_loses_its_own_stripes),
          HARNESS_CASE(treat, drawn_lines_stay_while_stripes_go),
          HARNESS_CASE(treat, given_treatments_keep_nan_and_the_range),
          HARNESS_CASE(treat, a_stack_is_treated_slice_by_slice_and_along_z)};
}

}  // namespace harness
