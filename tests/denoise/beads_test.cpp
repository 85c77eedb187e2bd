// Beads keep their flux under every treatment, and get no halo.
#include <numeric>

#include "denoise/faults.hpp"

namespace {

using namespace testing;

// Beads of height 1 and sigma 2, one in each square of a grid. They stray from its columns by under
// `scatter`.
class Slide {
 public:
  Slide(int64_t count, int64_t scatter, double ground) : count_(count), scatter_(scatter) {
    Random random(1);
    truth = changed(Picture(kPitch * count + 21, kPitch * count + 21), [&](double, const Place &at) {
      const Place middle = centre(std::min(at.x / kPitch, count - 1), std::min(at.y / kPitch, count - 1));
      return ground + random.real(-0.004, 0.004) +
             std::exp(-(std::pow(at.x - middle.x, 2) + std::pow(at.y - middle.y, 2)) / 8);
    });
  }

  // Each bead's change of flux, as a share, in ascending order.
  [[nodiscard]] std::vector<double> changes_after(const Picture &striped, Denoiser &&denoiser = {}) const {
    const Picture error = combine(denoiser(striped), truth, std::minus<>());
    std::vector<double> changes;
    double halo = 0;
    for (int64_t bead = 0; bead < count_ * count_; ++bead) {
      const Place middle = centre(bead % count_, bead / count_);
      const double inner = mean_of(error.part({middle.x - 6, middle.y - 6}, 13, 13)) * 169;
      const double around = (mean_of(error.part({middle.x - 6, middle.y - 16}, 13, 33)) * 429 - inner) / 260;
      changes.push_back((inner - 169 * around) / (8 * std::numbers::pi));
      halo += (around - mean_of(error)) / static_cast<double>(count_ * count_);
    }
    expect_between(halo, -0.002, 0.002, "the halo");
    std::ranges::sort(changes);
    return changes;
  }

  [[nodiscard]] double mean_change_after(const Picture &striped, Denoiser &&denoiser = {}) const {
    const std::vector<double> changes = changes_after(striped, std::move(denoiser));
    return std::reduce(changes.begin(), changes.end()) / static_cast<double>(changes.size());
  }

  void expect_same_flux(const Picture &striped) const {
    expect_between(mean_change_after(striped), -0.01, 0.01, "the change of flux");
  }

  Picture truth{1, 1};

 private:
  static constexpr int64_t kPitch = 47;

  [[nodiscard]] Place centre(int64_t column, int64_t row) const {
    return {23 - scatter_ / 2 + kPitch * column + (row * 13 + column * 5) % scatter_,
            20 + kPitch * row + column * 7 % 13};
  }

  int64_t count_;
  int64_t scatter_;
};

void scattered_beads_keep_their_flux_under_lines_and_streaks(void ** /*state*/) {
  const Slide slide(5, 31, 0.1);
  const Picture &truth = slide.truth;
  slide.expect_same_flux(with_lines(truth, 0, 0.02));
  slide.expect_same_flux(with_lines(truth, 0.1, 0));
  slide.expect_same_flux(truth + stripes_for(truth, {0.7, 60, 10, 0.015}));
  slide.expect_same_flux(truth + stripes_for(truth, {1, 60, 0, 0.05}));
}

void beads_in_columns_are_not_taken_for_errors_of_gain(void ** /*state*/) {
  for (const double ground : {0.04, 0.1, 0.3}) {
    const Slide slide(8, 11, ground);
    for (uint32_t seed = 0; seed < 3; ++seed) {
      slide.expect_same_flux(with_lines(slide.truth, 0.15, 0, seed));
    }
  }
}

// On the logarithm, a bead on a dim ground has a wide rim. The streaks' broad shading stays, so each is tried
// with both signs.
void beads_on_a_dim_ground_keep_their_flux_under_streaks_that_multiply(void ** /*state*/) {
  for (const double ground : {0.03, 0.06}) {
    const Slide slide(8, 31, ground);
    for (uint32_t seed = 0; seed < 2; ++seed) {
      const Picture streaks = stripes_for(slide.truth, {0.8, 80, 0, 0.15}, seed);
      const auto change = [&](float sign) {
        Denoiser denoiser;
        denoiser.options.noise_kind = GPUIMG_NOISE_MULTIPLICATIVE;
        const auto shaded = [=](float light, float streak) { return light * std::exp(sign * streak); };
        return slide.mean_change_after(combine(slide.truth, streaks, shaded), std::move(denoiser));
      };
      expect_between((change(1) + change(-1)) / 2, -0.01, 0.01, "the change of flux");
    }
  }
}

// A bead at the very start of a shadow gets only a part of its light back, so the median is judged.
void beads_in_shadows_get_their_light_back_on_a_dim_or_a_bright_ground(void ** /*state*/) {
  for (const double ground : {0.04, 0.1, 0.3}) {
    const Slide slide(5, 31, ground);
    for (uint32_t seed = 0; seed < 3; ++seed) {
      expect_between(slide.changes_after(with_shadows(slide.truth, 0, seed))[12], -0.01, 0.01,
                     "the median change of flux");
    }
  }
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(scattered_beads_keep_their_flux_under_lines_and_streaks),
      cmocka_unit_test(beads_in_columns_are_not_taken_for_errors_of_gain),
      cmocka_unit_test(beads_on_a_dim_ground_keep_their_flux_under_streaks_that_multiply),
      cmocka_unit_test(beads_in_shadows_get_their_light_back_on_a_dim_or_a_bright_ground),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
