// The rules that tell stripes from the scene, on literal evidence.
#include "denoise/automatic/verdict.hpp"

#include "support/testing.hpp"

namespace {

using namespace gpuimg::vsnr;

Evidence curtains() {
  return {.score = 15,
          .score_across = 3,
          .persistence = 0.1,
          .steadiness = 0.4,
          .smoothness = 0.3,
          .sparsity = 5,
          .calm = 0.8,
          .coverage = 0.2,
          .contrast = 0.05,
          .fit = {{.kind = Kind::streaks, .level = 50, .width = 1, .length = 56}, 0.1, 0, 0, 0.6}};
}

template <class Change>
void expect_verdict(Verdict expected, const Change &change, bool is_told = false) {
  Evidence evidence = curtains();
  change(evidence);
  assert_int_equal(static_cast<int>(judge(evidence, is_told)), static_cast<int>(expected));
}

void how_long_a_pattern_lasts_gives_its_kind(void ** /*state*/) {
  expect_verdict(Verdict::streaks, [](Evidence &) {});
  expect_verdict(Verdict::shadows_or_streaks, [](Evidence &seen) { seen.steadiness = 0.8; });
  expect_verdict(Verdict::lines, [](Evidence &seen) {
    seen.persistence = 0.95;
    seen.smoothness = -0.5;
  });
}

void a_lattice_loses_at_most_its_scan_lines(void ** /*state*/) {
  for (const double degrees : {90, 30}) {
    expect_verdict(degrees == 90 ? Verdict::lines_on_a_lattice : Verdict::scene, [&](Evidence &seen) {
      seen.degrees = degrees;
      seen.lattice_across = 0.7;
      seen.sparsity = 1.6;
    });
  }
}

void rods_are_the_scene_unless_the_caller_says_otherwise(void ** /*state*/) {
  const auto rods = [](Evidence &seen) {
    seen.fit.width = 3.6;
    seen.fit.length = 33;
    seen.fit.skew = 0.7;
  };
  expect_verdict(Verdict::scene, rods);
  expect_verdict(Verdict::streaks, rods, true);
}

void a_band_is_the_scene_unless_the_caller_says_otherwise(void ** /*state*/) {
  const auto band = [](Evidence &seen) {
    seen.persistence = 0.95;
    seen.smoothness = 0.8;
    seen.coverage = 0.01;
    seen.fit.width = 4;
  };
  expect_verdict(Verdict::scene, band);
  expect_verdict(Verdict::streaks, band, true);
}

void ripples_are_nearly_level(void ** /*state*/) {
  for (const double degrees : {89, 90, 60}) {
    expect_verdict(degrees == 89 ? Verdict::scene : Verdict::streaks, [&](Evidence &seen) {
      seen.degrees = degrees;
      seen.score = 13;
      seen.fit.width = 0.6;
      seen.fit.length = 10;
    });
  }
}

void the_lines_of_a_frame_are_the_scene(void ** /*state*/) {
  expect_verdict(Verdict::scene, [](Evidence &seen) {
    seen.persistence = 0.9;
    seen.smoothness = -0.3;
    seen.sparsity = 100;
    seen.calm = 0.01;
    seen.coverage = 0.01;
  });
}

void shadows_need_more_darkness_if_the_background_is_striped(void ** /*state*/) {
  Evidence seen = curtains();
  seen.background = Background::plain;
  assert_true(are_shadows(seen, 0.7) && !are_shadows(seen, 0.55));
  seen.background = Background::striped;
  assert_true(are_shadows(seen, 0.9) && !are_shadows(seen, 0.7));
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(how_long_a_pattern_lasts_gives_its_kind),
                              cmocka_unit_test(a_lattice_loses_at_most_its_scan_lines),
                              cmocka_unit_test(rods_are_the_scene_unless_the_caller_says_otherwise),
                              cmocka_unit_test(a_band_is_the_scene_unless_the_caller_says_otherwise),
                              cmocka_unit_test(ripples_are_nearly_level),
                              cmocka_unit_test(the_lines_of_a_frame_are_the_scene),
                              cmocka_unit_test(shadows_need_more_darkness_if_the_background_is_striped)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
