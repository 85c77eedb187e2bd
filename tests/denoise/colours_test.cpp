// Red, green and blue share their verdict on a pattern, so that no tint is left.
#include "denoise/automatic/colours.hpp"

#include "denoise/faults.hpp"

namespace {

using namespace testing;
using namespace gpuimg::vsnr;

struct Seen {
  double of_stripes = 0;
  double of_shadows = -9;
  double degrees = 0;
  double score = 12;
};

// The kind that each colour gets, or "-".
std::string kinds_for(const std::array<Seen, kColours> &all) {
  std::vector<Outcome> colours;
  for (const Seen &seen : all) {
    const Verdict verdict{.score = seen.score,
                          .of_stripes = seen.of_stripes,
                          .of_shadows = seen.of_shadows,
                          .shadows = {Kind::shadows, seen.degrees},
                          .streaks = {Kind::streaks, seen.degrees}};
    colours.push_back({.verdicts = {verdict}});
    if (seen.of_stripes > 0) {
      colours.back().treatments = {verdict.treatment()};
    }
  }
  agree_among_colours(colours);
  std::string kinds;
  for (const Outcome &colour : colours) {
    assert_true(colour.treatments.size() <= 1);
    kinds += kinds.empty() ? "" : " ";
    kinds += colour.treatments.empty() ? "-" : name_of(colour.treatments[0].kind);
  }
  return kinds;
}

void a_doubtful_pattern_goes_from_all_colours_or_from_none(void ** /*state*/) {
  assert_string_equal(kinds_for({{{-1.7}, {0.4}, {-1.7}}}).c_str(), "- - -");
  assert_string_equal(kinds_for({{{-0.3}, {1.5}, {0.8}}}).c_str(), "- - -");
  assert_string_equal(kinds_for({{{-0.3}, {3}, {2}}}).c_str(), "streaks streaks streaks");
  assert_string_equal(kinds_for({{{-3.5}, {6}, {6}}}).c_str(), "streaks streaks streaks");
  assert_string_equal(kinds_for({{{0.3}, {0.5}, {0.2}}}).c_str(), "streaks streaks streaks");
  assert_string_equal(kinds_for({{{6, 2}, {6, -0.5}, {6, 1}}}).c_str(), "shadows shadows shadows");
}

void a_colour_keeps_a_sure_verdict_and_a_pattern_of_its_own(void ** /*state*/) {
  assert_string_equal(kinds_for({{{6}, {-9}, {-9}}}).c_str(), "streaks - -");
  assert_string_equal(kinds_for({{{-9}, {9}, {9}}}).c_str(), "- streaks streaks");
  assert_string_equal(kinds_for({{{-9}, {9}, {-9, -9, 30}}}).c_str(), "- streaks -");
  assert_string_equal(kinds_for({{{0.5, -9, 30}, {-9}, {-9}}}).c_str(), "streaks - -");
  assert_string_equal(kinds_for({{{0.5, -9, 0, 25}, {-9}, {-9}}}).c_str(), "streaks - -");
}

void a_divider_of_one_colour_is_mended_in_none(void ** /*state*/) {
  const Outcome mended{.treatments = {{Kind::mend}}, .mended_lines = 2};
  const auto mends_beside = [&](const Outcome &other) {
    std::array colours = {mended, other, Outcome()};
    agree_among_colours(colours);
    return !colours[0].treatments.empty();
  };
  assert_false(mends_beside({.has_drawn_lines = true}));
  assert_true(mends_beside({}));
  assert_true(mends_beside({.treatments = {{Kind::mend}}, .mended_lines = 2, .has_drawn_lines = true}));
}

gpuimg_image as_colours(const Picture &three) {
  gpuimg_image image = three.image();
  image.depth = 1;
  image.channels = kColours;
  image.x_stride = sizeof(float);
  image.y_stride = three.width * image.x_stride;
  image.channel_stride = three.height * image.y_stride;
  return image;
}

// The colours differ only by their grain, so near the limit of what is found, chance decides each by itself.
void faint_streaks_leave_no_tint_and_an_estimate_agrees(void ** /*state*/) {
  const Picture truth = scene(160, 160);
  const auto count_changed = [](const Picture &result, const Picture &input) {
    return std::ranges::count_if(
        std::array{0, 1, 2}, [&](int z) { return slice_of(result, z).values != slice_of(input, z).values; });
  };
  int split = 0;
  for (uint32_t step = 0; step < 24; ++step) {
    const Picture striped = truth + stripes_for(truth, {0.7, 30, 20, 0.003 + 0.0001 * step}, step);
    Random random(step);
    const Picture input = changed(stack_of({striped, striped, striped}), [&](double value, const Place &) {
      return value + random.real(-0.01, 0.01);
    });
    const auto alone = [&](int z) { return Denoiser()(slice_of(input, z)); };
    split += count_changed(stack_of({alone(0), alone(1), alone(2)}), input) % kColours != 0 ? 1 : 0;

    const auto result_of = [&](Denoiser &denoiser) {
      Picture result = input;
      const gpuimg_image image = as_colours(result);
      expect_ok(gpuimg_denoise(nullptr, &image, &image, denoiser.all_options(), denoiser.report),
                denoiser.report);
      return result;
    };
    Denoiser denoiser;
    const Picture result = result_of(denoiser);
    assert_int_equal(count_changed(result, input) % kColours, 0);

    const gpuimg_image image = as_colours(input);
    expect_ok(gpuimg_denoise_estimate(nullptr, &image, nullptr, denoiser.all_options(), denoiser.report),
              denoiser.report);
    denoiser.filters = denoiser.reported_filters();
    assert_true(result_of(denoiser).values == result.values);
  }
  assert_true(split > 0);
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(a_doubtful_pattern_goes_from_all_colours_or_from_none),
                              cmocka_unit_test(a_colour_keeps_a_sure_verdict_and_a_pattern_of_its_own),
                              cmocka_unit_test(a_divider_of_one_colour_is_mended_in_none),
                              cmocka_unit_test(faint_streaks_leave_no_tint_and_an_estimate_agrees)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
