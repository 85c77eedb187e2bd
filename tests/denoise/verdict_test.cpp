// The rules that tell stripes from the scene, on literal measures.
#include "denoise/automatic/verdict.hpp"

#include "support/testing.hpp"

namespace {

using namespace gpuimg::vsnr;

// For curtains, after `change`.
template <class Change>
void expect_verdict(Verdict expected, const Change &change, const Proof &proof = kLikely) {
  Ridge ridge{.score = 15, .lines = {.score = 5, .persistence = 0.1, .smoothness = 0.3}};
  Pattern pattern{.streaks = {.kind = Kind::streaks, .level = 50, .width = 1, .length = 56, .log = 1},
                  .may_multiply = true,
                  .misfit = 0.1,
                  .share = 0.6,
                  .contrast = 0.05,
                  .prominence = 0.5,
                  .likeness = 0.45,
                  .calm = 0.6,
                  .repetition = 0.2,
                  .kurtosis = 5};
  change(ridge, pattern);
  assert_int_equal(static_cast<int>(judge(ridge, pattern, proof)), static_cast<int>(expected));
}

void how_a_pattern_lasts_and_darkens_gives_its_kind(void ** /*state*/) {
  expect_verdict(Verdict::streaks, [](Ridge &, Pattern &) {});
  expect_verdict(Verdict::shadows, [](Ridge &, Pattern &seen) { seen.darkness = 0.8; });
  assert_true(
      are_plain_lines({.score = 15, .lines = {.score = 15, .persistence = 0.95, .smoothness = -0.4}}));
  assert_false(
      are_plain_lines({.score = 15, .lines = {.score = 15, .persistence = 0.95, .smoothness = 0.6}}));
}

void shadows_are_blurred_and_multiply(void ** /*state*/) {
  for (const bool is_sharp : {false, true}) {
    expect_verdict(Verdict::streaks, [&](Ridge &, Pattern &seen) {
      seen.darkness = 0.8;
      seen.streaks.width = is_sharp ? 0.45 : 1;
      seen.may_multiply = is_sharp;
    });
  }
}

void a_lattice_loses_at_most_its_scan_lines(void ** /*state*/) {
  for (const double degrees : {90, 30}) {
    expect_verdict(degrees == 90 ? Verdict::lines_on_a_lattice : Verdict::scene,
                   [&](Ridge &ridge, Pattern &seen) {
                     ridge.direction = Direction::of_degrees(degrees);
                     ridge.is_on_a_lattice = true;
                     seen.repetition = 0.9;
                   });
  }
}

template <class Change>
void expect_scene_unless_the_caller_says_otherwise(const Change &change) {
  expect_verdict(Verdict::scene, change);
  expect_verdict(Verdict::streaks, change, kGiven);
}

void a_fence_is_the_scene(void ** /*state*/) {
  expect_scene_unless_the_caller_says_otherwise([](Ridge &, Pattern &seen) { seen.repetition = 0.8; });
}

void rods_are_the_scene(void ** /*state*/) {
  expect_scene_unless_the_caller_says_otherwise([](Ridge &ridge, Pattern &seen) {
    ridge = {.score = 15, .direction = Direction::of_degrees(66), .across = 2};
    seen.streaks.width = 3.6;
    seen.streaks.length = 43;
    seen.share = 1;
  });
}

void a_band_is_the_scene(void ** /*state*/) {
  expect_scene_unless_the_caller_says_otherwise([](Ridge &ridge, Pattern &seen) {
    ridge.lines = {.score = 7, .persistence = 0.95, .smoothness = 0.8};
    seen.calm = 0.01;
    seen.streaks.width = 4;
  });
}

void an_edge_is_the_scene(void ** /*state*/) {
  expect_scene_unless_the_caller_says_otherwise([](Ridge &, Pattern &seen) { seen.imbalance = 0.5; });
}

void the_lines_of_a_frame_are_the_scene(void ** /*state*/) {
  expect_verdict(Verdict::scene, [](Ridge &ridge, Pattern &seen) {
    ridge.lines = {.score = 0, .persistence = 0.9, .smoothness = -0.2};
    seen.kurtosis = 100;
    seen.calm = 0.01;
    seen.likeness = 0.01;
  });
}

void faint_lines_that_others_cross_are_a_building(void ** /*state*/) {
  expect_scene_unless_the_caller_says_otherwise([](Ridge &ridge, Pattern &) {
    ridge.score = 10;
    ridge.rival = 10;
  });
}

void a_cameras_sharp_lines_are_no_rival(void ** /*state*/) {
  const auto rival_beside = [](double smoothness) {
    const Ridge rows{.score = 10,
                     .direction = Direction::of_degrees(90),
                     .lines = {.score = 10, .smoothness = smoothness}};
    return strongest({{.score = 12}, rows}, 0, 90).rival;
  };
  assert_true(rival_beside(0.3) == 10);
  assert_true(rival_beside(-0.4) == 0);
}

void what_no_gaussian_fits_is_the_scene(void ** /*state*/) {
  expect_scene_unless_the_caller_says_otherwise([](Ridge &ridge, Pattern &seen) {
    ridge.score = 50;
    seen.misfit = 0.65;
  });
}

void sharp_lines_go_before_a_wider_pattern(void ** /*state*/) {
  expect_verdict(Verdict::lines, [](Ridge &ridge, Pattern &seen) {
    ridge = {.score = 40, .lines = {.score = 40, .persistence = 0.66, .smoothness = -0.14}};
    seen.streaks.width = 1.4;
  });
}

void wide_shadows_on_a_dim_ground_need_not_be_everywhere(void ** /*state*/) {
  expect_verdict(Verdict::shadows, [](Ridge &, Pattern &seen) {
    seen.streaks = {.kind = Kind::streaks, .level = 50, .width = 2, .length = 160};
    seen.contrast = 0.03;
    seen.share = 0.2;
    seen.calm = 0.04;
    seen.darkness = 0.55;
  });
}

void second_stripes_need_more_proof(void ** /*state*/) {
  const auto faint = [](Ridge &ridge, Pattern &) { ridge.score = 10; };
  expect_verdict(Verdict::streaks, faint);
  expect_verdict(Verdict::scene, faint, kSure);
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(how_a_pattern_lasts_and_darkens_gives_its_kind),
                              cmocka_unit_test(shadows_are_blurred_and_multiply),
                              cmocka_unit_test(a_lattice_loses_at_most_its_scan_lines),
                              cmocka_unit_test(a_fence_is_the_scene),
                              cmocka_unit_test(rods_are_the_scene),
                              cmocka_unit_test(a_band_is_the_scene),
                              cmocka_unit_test(an_edge_is_the_scene),
                              cmocka_unit_test(the_lines_of_a_frame_are_the_scene),
                              cmocka_unit_test(faint_lines_that_others_cross_are_a_building),
                              cmocka_unit_test(a_cameras_sharp_lines_are_no_rival),
                              cmocka_unit_test(what_no_gaussian_fits_is_the_scene),
                              cmocka_unit_test(sharp_lines_go_before_a_wider_pattern),
                              cmocka_unit_test(wide_shadows_on_a_dim_ground_need_not_be_everywhere),
                              cmocka_unit_test(second_stripes_need_more_proof)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
