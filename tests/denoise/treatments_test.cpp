// Lines, faulty lines and shadows; what the caller can say of them; and stacks and channels.
#include "denoise/faults.hpp"

namespace {

using namespace testing;

void expect_kind(const Denoiser &denoiser, const char *kind) {
  assert_string_equal(gpuimg_report_text(denoiser.report, "kind"), kind);
}

void gains_and_offsets_of_columns_and_rows_are_removed(void ** /*state*/) {
  for (uint32_t seed = 0; seed < 6; ++seed) {
    const Picture upright = scene(200, 180, 1, seed);
    const Picture lined = with_lines(upright, seed % 3 == 0 ? 0 : 0.1, seed % 3 == 1 ? 0 : 0.04, seed);
    const auto laid = [&](const Picture &picture) { return seed < 3 ? picture : turned(picture); };
    Denoiser automatic;
    expect_between(gain_in_db(automatic(laid(lined)), laid(lined), laid(upright)), 9, kAny, "the gain in dB");
    expect_kind(automatic, "lines");
    assert_true(automatic.report.number("degrees") == (seed < 3 ? 0 : 90));
  }
}

void correcting_large_gains_keeps_the_light(void ** /*state*/) {
  const Picture lined = with_lines(scene(400, 180), 0.4, 0);
  expect_between(mean_of(Denoiser()(lined)) / mean_of(lined), 0.995, 1.005, "the change of brightness");
}

void dead_hot_and_stuck_lines_are_mended_and_nothing_else(void ** /*state*/) {
  const Picture truth = scene(200, 180);
  const auto is_faulty = [](const Place &at) {
    return at.x == 40 || at.x == 41 || at.x == 100 || at.x == 150;
  };
  const Picture faulty = changed(truth, [&](double value, const Place &at) {
    return !is_faulty(at) ? value : at.x < 100 ? 0 : at.x == 100 ? 1 : value + 0.5;
  });
  for (const bool is_turned : {false, true}) {
    Denoiser automatic;
    const Picture result = is_turned ? turned(automatic(turned(faulty))) : automatic(faulty);
    expect_between(psnr(result, truth), 42, kAny, "the PSNR");
    assert_true(automatic.report.number("mended_lines") == 4);
    const Picture sound = changed(
        result, [&](double value, const Place &at) { return is_faulty(at) ? truth.at(at.x, at.y) : value; });
    assert_true(sound.values == truth.values);
  }
}

void sound_lines_between_close_faults_stay_as_they_are(void ** /*state*/) {
  const Picture truth = changed(scene(256, 256), [](double value, const Place &) { return 8 + value; });
  for (const int64_t width : {1, 3, 5}) {
    for (const int64_t gap : {1, 3, 7}) {
      const auto is_faulty = [=](const Place &at) {
        return at.x >= 101 && at.x < 101 + 2 * width + gap && (at.x - 101) % (width + gap) < width;
      };
      const auto with_faults = [&](const Picture &picture, double gain) {
        return changed(picture,
                       [&](double value, const Place &at) { return is_faulty(at) ? gain * value : value; });
      };
      for (const double gain : {0.0, 1.2}) {
        Denoiser automatic;
        const Picture result = automatic(with_faults(truth, gain));
        assert_true(automatic.report.number("mended_lines") <= 2.0 * static_cast<double>(width));
        assert_true(with_faults(result, 0).values == with_faults(truth, 0).values);
        if (gain == 0 || 2 * width + gap <= 16) {
          expect_between(largest_difference(result, truth), 0, 0.5, "the largest error");
        }
      }
      const Picture striped = with_faults(with_lines(truth, 0, 0.05), 0);
      expect_between(largest_difference(Denoiser()(striped), truth), 0, 0.5,
                     "the largest error under stripes");
    }
  }
}

void the_drift_of_a_scanning_probe_is_smoothed(void ** /*state*/) {
  const auto roughness = [](const Picture &error) {
    return std::sqrt(mean_of(changed(error, [&](double value, const Place &at) {
      return std::pow(value - error.at(at.x, std::max<int64_t>(at.y - 3, 0)), 2);
    })));
  };
  for (uint32_t seed = 0; seed < 4; ++seed) {
    const Picture truth = scene(256, 256, 1, seed);
    Random random(seed);
    double height = 0;
    const Picture scan = changed(truth, [&](double value, const Place &at) {
      height += at.x == 0 ? random.real(-0.06, 0.06) : 0;
      return value + height;
    });
    const double left = roughness(combine(Denoiser()(scan), truth, std::minus<>()));
    expect_between(left / roughness(combine(scan, truth, std::minus<>())), 0, 0.5, "the share that is left");
  }
}

// A tube on the axis has the same projection at every angle. The ball beside it moves.
void a_centred_tube_stays_in_a_sinogram(void ** /*state*/) {
  Random random(1);
  const auto chord = [](double radius, double away) {
    return std::sqrt(std::max(radius * radius - away * away, 0.0));
  };
  const Picture truth = changed(Picture(300, 200), [&](double, const Place &at) {
    const auto away = static_cast<double>(at.x - 150);
    const double ball = chord(25, away - 60 * std::cos(static_cast<double>(at.y) * std::numbers::pi / 200));
    return std::exp(-(chord(120, away) - chord(105, away) + ball) / 80) + random.real(-0.005, 0.005);
  });
  const Picture lined = with_lines(truth, 0.03, 0);
  expect_between(gain_in_db(Denoiser()(lined), lined, truth), 2, kAny, "the gain in dB");
  expect_between(psnr(Denoiser()(truth), truth), 45, kAny, "the PSNR of the clean one");
}

void shadows_get_their_light_back_from_any_side(void ** /*state*/) {
  const Picture truth = scene(256, 256);
  const auto flipped = [](const Picture &picture) {
    return changed(picture,
                   [&](double, const Place &at) { return picture.at(at.x, picture.height - 1 - at.y); });
  };
  for (int side = 0; side < 4; ++side) {
    const auto laid = [&](const Picture &picture) {
      const Picture lit = side % 2 == 0 ? picture : flipped(picture);
      return side < 2 ? lit : turned(lit);
    };
    const Picture shaded = laid(with_shadows(truth, side == 1 ? 7 : 0));
    Denoiser automatic;
    const Picture result = automatic(shaded);
    expect_kind(automatic, "shadows");
    expect_between(gain_in_db(result, shaded, laid(truth)), 6, kAny, "the gain in dB");
    expect_between((mean_of(result) - mean_of(shaded)) / (mean_of(truth) - mean_of(shaded)), 0.6, 1.4,
                   "the light given back");
    assert_true(std::ranges::equal(result.values, shaded.values, std::greater_equal()));
  }
}

void shadows_get_their_light_back_if_a_few_samples_are_negative(void ** /*state*/) {
  const Picture lit = scene(256, 256);
  const Picture shaded = with_shadows(lit);
  std::vector<float> sorted = shaded.values;
  std::ranges::sort(sorted);
  const auto less_dark = [&](const Picture &picture) {
    return changed(picture, [&](double value, const Place &) { return value - sorted[sorted.size() / 400]; });
  };
  Denoiser automatic;
  expect_between(gain_in_db(automatic(less_dark(shaded)), less_dark(shaded), less_dark(lit)), 4, kAny,
                 "the gain in dB");
  expect_kind(automatic, "shadows");
}

// A camera's lines often run across the light sheet.
void shadows_and_the_lines_that_cross_them_both_go(void ** /*state*/) {
  for (uint32_t seed = 0; seed < 4; ++seed) {
    const Picture truth = scene(256, 256, 1, seed);
    const Picture striped = turned(with_lines(turned(with_shadows(truth)), 0, 0.02, seed));
    Denoiser automatic;
    expect_between(gain_in_db(automatic(striped), striped, truth), 6, kAny, "the gain in dB");
    expect_contains(automatic.report.text("filters"), "shadows");
    expect_contains(automatic.report.text("filters"), "lines");
  }
}

void what_lies_between_shadows_keeps_its_light_on_a_noisy_ground(void ** /*state*/) {
  Random random(1);
  const Picture truth =
      changed(Picture(384, 384), [&](double, const Place &) { return 0.3 + random.real(-0.1, 0.1); });
  const Picture shaded = with_shadows(truth);
  Denoiser automatic;
  const Picture result = automatic(shaded);
  expect_kind(automatic, "shadows");
  double before = 0;
  double after = 0;
  for (size_t i = truth.values.size() / 2; i < truth.values.size(); ++i) {
    before += shaded.values[i] > 0.999F * truth.values[i] ? truth.values[i] : 0;
    after += shaded.values[i] > 0.999F * truth.values[i] ? result.values[i] : 0;
  }
  expect_between(after / before, 1, 1.01, "the change of light, far from its source");
}

void a_deep_shadow_gets_its_light_back_and_nothing_before_it_gains(void ** /*state*/) {
  Random random(1);
  for (const int64_t width : {12, 200}) {
    const Picture truth =
        changed(Picture(width, 256), [&](double, const Place &) { return 0.5 + random.real(-0.02, 0.02); });
    const Picture shaded = changed(truth, [&](double value, const Place &at) {
      return at.y < 100 ? value : value * (1 - 0.7 * std::exp(-std::pow(at.x - width / 2, 2) / 4));
    });
    const Picture light = combine(Denoiser{treatment("shadows,width=1.4")}(shaded), truth, std::divides<>());
    expect_between(mean_of(light.part({width / 2 - 1, 120}, 3, 136)), 0.95, 1.05, "the light in the shadow");
    expect_between(mean_of(light.part({width / 2 - 1, 0}, 3, 80)), 1, 1.02, "the light before it");
  }
}

void a_data_bar_and_no_data_stay_and_hide_nothing(void ** /*state*/) {
  const Picture truth = scene(256, 256);
  const auto is_covered = [](const Place &at) { return at.y >= 190 || at.x + at.y < 90; };
  const auto covered = [&](const Picture &picture) {
    return changed(picture, [&](double value, const Place &at) {
      return !is_covered(at) ? value : at.y >= 190 ? 0 : -9999;
    });
  };
  const Picture striped = covered(with_lines(truth, 0, 0.05));
  const Picture result = Denoiser()(striped);
  expect_between(gain_in_db(result, striped, covered(truth)), 6, kAny, "the gain in dB");
  assert_true(covered(result).values == result.values);
}

void faint_stripes_are_named_and_go_when_told(void ** /*state*/) {
  const Picture truth = scene(160, 160);
  Denoiser denoiser;
  assert_true(denoiser(truth).values == truth.values);
  expect_contains(denoiser.report.text("summary"),
                  "of 7.5); the image is unchanged. To force it, add --along");
  const Picture striped = truth + stripes_for(truth, {1, 25, 30, 0.012});
  denoiser.options.along = GPUIMG_ALONG_DEGREES;
  denoiser.options.along_degrees = 30;
  expect_between(gain_in_db(denoiser(striped), striped, truth), 0.3, kAny, "the gain in dB");
  expect_between(denoiser.report.number("degrees"), 27, 33, "the angle");
  denoiser.options.kind = GPUIMG_FILTER_LINES;
  expect_error(denoiser.attempt(striped, striped), denoiser.report, GPUIMG_ERROR_ARGUMENT,
               "lines run along x, y or z");
  denoiser.options.along = GPUIMG_ALONG_X;
  for (const auto &[kind, name] :
       {std::pair{GPUIMG_FILTER_LINES, "lines"}, {GPUIMG_FILTER_SHADOWS, "shadows"}}) {
    denoiser.options.kind = kind;
    denoiser(striped);
    expect_kind(denoiser, name);
    assert_true(denoiser.report.number("degrees") == 90);
  }
}

void a_detectors_pattern_goes_along_z(void ** /*state*/) {
  Random random(1);
  const Picture whole = scene(96 + 120, 24);
  const Picture truth =
      changed(Picture(96, 24, 120), [&](double, const Place &at) { return whole.at(at.x + at.z, at.y); });
  const Picture gains = changed(Picture(96, 24), [&](double, const Place &at) {
    return at.x == 50 && at.y == 9 ? 0 : random.real(0.93, 1.07);
  });
  const Picture projections =
      changed(truth, [&](double value, const Place &at) { return value * gains.at(at.x, at.y); });
  Denoiser denoiser;
  expect_between(gain_in_db(denoiser(projections), projections, truth), 0, kAny, "the gain with no options");
  denoiser.options.along = GPUIMG_ALONG_Z;
  expect_between(gain_in_db(denoiser(projections), projections, truth), 9, kAny, "the gain in dB");
  expect_error(denoiser.attempt(gains, gains), denoiser.report, GPUIMG_ERROR_ARGUMENT, "need a stack");
}

void each_channel_is_treated_as_it_is_alone(void ** /*state*/) {
  const Picture bright =
      changed(scene(160, 160, 1, 5), [](double value, const Place &) { return 5000 * value; });
  const Picture dim = with_lines(scene(160, 160), 0.1, 0.03);
  Picture both = stack_of({bright, dim});
  gpuimg_image image = both.image();
  image.depth = 1;
  image.channels = 2;
  image.x_stride = sizeof(float);
  image.y_stride = 160 * sizeof(float);
  image.channel_stride = 160 * image.y_stride;
  Denoiser automatic;
  expect_ok(gpuimg_denoise(nullptr, &image, &image, &automatic.options, automatic.report), automatic.report);
  expect_contains(automatic.report.text("filters"), "channel=2");
  assert_true(both.values == stack_of({bright, Denoiser()(dim)}).values);
}

void slices_get_their_own_direction_and_clean_ones_stay(void ** /*state*/) {
  std::vector<Picture> truths;
  std::vector<Picture> slices;
  for (uint32_t z = 0; z < 9; ++z) {
    const Picture &truth = truths.emplace_back(scene(160, 160, 1, z));
    slices.push_back(z % 3 == 2 ? truth : truth + stripes_for(truth, {0.7, 60, z < 4 ? 5.0 : -5.0}, z));
  }
  Denoiser automatic;
  const Picture result = automatic(stack_of(slices));
  for (int64_t z = 0; z < result.depth; ++z) {
    const Picture slice = slice_of(result, z);
    if (z % 3 == 2) {
      assert_true(slice.values == truths[z].values);
    } else {
      expect_between(gain_in_db(slice, slices[z], truths[z]), 6, kAny, "the gain in dB");
      expect_between(mean_of(slice) / mean_of(slices[z]), 0.99, 1.01, "the change of brightness");
    }
  }
  Denoiser repeated;
  repeated.filters = automatic.reported_filters();
  assert_true(repeated(stack_of(slices)).values == result.values);
}

void an_estimate_gives_filters_for_every_kind(void ** /*state*/) {
  const Picture truth = scene(200, 160);
  for (const Picture &striped :
       {with_lines(truth, 0.1, 0.02), with_shadows(truth), truth + stripes_for(truth, {})}) {
    Denoiser estimator;
    estimator.estimate(striped);
    Denoiser worker;
    worker.filters = estimator.reported_filters();
    assert_false(worker.filters.empty());
    assert_true(worker(striped).values == Denoiser()(striped).values);
  }
}

void a_bad_treatment_is_named(void ** /*state*/) {
  for (const auto &[text, message] : {std::pair{"rings", "must begin with lines"},
                                      {"lines,degrees=30", "the lines lie at 30"},
                                      {"streaks,width=-1", "not negative"},
                                      {"streaks,width=nan", "must be finite"},
                                      {"shadows,colour=1", "one of the names"},
                                      {"lines,log=yes", "no number"}}) {
    gpuimg_filter filter;
    const Report report;
    expect_error(gpuimg_filter_init_treatment(&filter, sizeof filter, text, report), report,
                 GPUIMG_ERROR_ARGUMENT, message);
  }
}

void a_treatment_that_lost_its_kind_is_refused(void ** /*state*/) {
  for (const char *text : {"mend", "lines", "shadows", "streaks,level=5,width=1,length=30"}) {
    gpuimg_filter filter = treatment(text);
    filter.kind = GPUIMG_FILTER_DIRAC;
    assert_int_equal(Denoiser{filter}.attempt(scene(64, 64), Picture(64, 64)), GPUIMG_ERROR_ARGUMENT);
  }
}

void any_size_and_any_numbers_are_safe(void ** /*state*/) {
  Random random(1);
  const auto number = [&] { return random.pick({0.0, 0.0, 1e-300, 0.4, 1.0, 3.0, 50.0, 1e12, 1e300}); };
  for (int round = 0; round < 300; ++round) {
    const Picture picture =
        with_lines(scene(random.pick({1, 2, 7, 17, 40, 130}), random.pick({1, 2, 5, 9, 33, 100})), 0.1, 0.05);
    Denoiser denoiser;
    denoiser.options.iterations = 2;
    const int32_t kind = random.pick({GPUIMG_FILTER_LINES, GPUIMG_FILTER_SHADOWS, GPUIMG_FILTER_STREAKS});
    const double degrees = kind == GPUIMG_FILTER_LINES ? random.pick({0, 90, -270}) : random.real(-400, 400);
    if (random.one_in(2)) {
      denoiser.options.kind = kind;
      denoiser.options.along = GPUIMG_ALONG_DEGREES;
      denoiser.options.along_degrees = degrees;
    } else {
      denoiser.filters = {{.struct_size = sizeof(gpuimg_filter),
                           .kind = kind,
                           .level = -number(),
                           .sigma_x = number(),
                           .sigma_y = number(),
                           .degrees = degrees,
                           .phase_degrees = -number(),
                           .y_degrees = number()}};
    }
    const Picture result = denoiser(picture);
    assert_true(std::ranges::all_of(result.values, [](float value) { return std::isfinite(value); }));
  }
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(gains_and_offsets_of_columns_and_rows_are_removed),
                              cmocka_unit_test(correcting_large_gains_keeps_the_light),
                              cmocka_unit_test(dead_hot_and_stuck_lines_are_mended_and_nothing_else),
                              cmocka_unit_test(sound_lines_between_close_faults_stay_as_they_are),
                              cmocka_unit_test(the_drift_of_a_scanning_probe_is_smoothed),
                              cmocka_unit_test(a_centred_tube_stays_in_a_sinogram),
                              cmocka_unit_test(shadows_get_their_light_back_from_any_side),
                              cmocka_unit_test(shadows_get_their_light_back_if_a_few_samples_are_negative),
                              cmocka_unit_test(shadows_and_the_lines_that_cross_them_both_go),
                              cmocka_unit_test(what_lies_between_shadows_keeps_its_light_on_a_noisy_ground),
                              cmocka_unit_test(a_deep_shadow_gets_its_light_back_and_nothing_before_it_gains),
                              cmocka_unit_test(a_data_bar_and_no_data_stay_and_hide_nothing),
                              cmocka_unit_test(faint_stripes_are_named_and_go_when_told),
                              cmocka_unit_test(a_detectors_pattern_goes_along_z),
                              cmocka_unit_test(each_channel_is_treated_as_it_is_alone),
                              cmocka_unit_test(slices_get_their_own_direction_and_clean_ones_stay),
                              cmocka_unit_test(an_estimate_gives_filters_for_every_kind),
                              cmocka_unit_test(a_bad_treatment_is_named),
                              cmocka_unit_test(a_treatment_that_lost_its_kind_is_refused),
                              cmocka_unit_test(any_size_and_any_numbers_are_safe)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
