// Specimens that look like stripes, and must stay.
#include <numbers>

#include "denoise/faults.hpp"

namespace {

using namespace testing;

constexpr int64_t kSide = 384;

// Of a few seeds. `make` gets random numbers, and returns the light at x and y.
template <class Make>
void expect_unharmed(double noise, const Make &make) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    Random random(seed);
    const auto light = make(random);
    const Picture picture = changed(Picture(kSide, kSide), [&](double, const Place &at) {
      return light(static_cast<double>(at.x), static_cast<double>(at.y)) + random.real(-noise, noise);
    });
    expect_between(psnr(Denoiser()(picture), picture), 45, kAny, "the PSNR");
  }
}

// Places across the picture, each with a height and a number up to 1.
std::vector<std::array<double, 3>> peaks(Random &random, int count) {
  std::vector<std::array<double, 3>> all(count);
  for (std::array<double, 3> &peak : all) {
    peak = {random.real(0, kSide), random.real(0.3, 1), random.real(0, 1)};
  }
  return all;
}

double bell(double away, double sigma) {
  return std::abs(away) < 5 * sigma ? std::exp(-away * away / (2 * sigma * sigma)) : 0;
}

void lattices_are_the_scene_and_scan_lines_on_them_are_not(void ** /*state*/) {
  for (const double degrees : {0.0, 7.0, 30.0}) {
    Random random(1);
    const Picture lattice = changed(Picture(256, 256), [&](double, const Place &at) {
      double sum = 0.5 + random.real(-0.03, 0.03);
      for (const double turn : {0, 60, 120}) {
        const double angle = (degrees + turn) * std::numbers::pi / 180;
        sum += 0.12 * std::cos(0.7 * (static_cast<double>(at.x) * std::cos(angle) +
                                      static_cast<double>(at.y) * std::sin(angle)));
      }
      return sum;
    });
    expect_between(psnr(Denoiser()(lattice), lattice), 45, kAny, "the PSNR of the lattice");
    const Picture scanned = turned(with_lines(turned(lattice), 0, 0.08));
    expect_between(gain_in_db(Denoiser()(scanned), scanned, lattice), 4, kAny, "the gain in dB");
  }
}

// Planes of atoms seen edge-on, brighter in some places than in others.
void fringes_along_an_axis_are_the_scene(void ** /*state*/) {
  for (const double period : {9.3, 17.0, 26.5}) {
    Random random(1);
    const Picture fringes = changed(Picture(400, 400), [&](double, const Place &at) {
      const auto x = static_cast<double>(at.x);
      const double light = 0.6 + 0.3 * std::sin(x / 70) * std::cos(static_cast<double>(at.y) / 110);
      return 0.1 + light * std::exp(2 * std::cos(2 * std::numbers::pi * x / period) - 2) +
             random.real(-0.1, 0.1);
    });
    expect_between(psnr(Denoiser()(fringes), fringes), 45, kAny, "the PSNR");
  }
}

Picture with_wave(const Picture &picture, double period, double height) {
  return changed(picture, [&](double value, const Place &at) {
    return value + height * std::cos(2 * std::numbers::pi * static_cast<double>(at.x) / period);
  });
}

Picture even_fringes(double period) {
  Random random(1);
  return with_wave(
      changed(Picture(kSide, kSide), [&](double, const Place &) { return 0.5 + random.real(-0.05, 0.05); }),
      period, 0.15);
}

void even_fringes_are_not_banding_however_fine(void ** /*state*/) {
  for (const double period : {2.6, 3.3, 3.5, 3.96, 5.2, 25.5}) {
    const Picture fringes = even_fringes(period);
    assert_true(Denoiser()(fringes).values == fringes.values);
    const Picture scanned = with_lines(fringes, 0, 0.06);
    expect_between(gain_in_db(Denoiser()(scanned), scanned, fringes), 4, kAny, "the gain in dB");
  }
}

void a_wave_goes_if_it_is_faint_or_the_caller_says_so(void ** /*state*/) {
  const Picture truth = scene(kSide, kSide);
  const Picture faint = with_wave(truth, 3.3, 0.02);
  expect_between(gain_in_db(Denoiser()(faint), faint, truth), 6, kAny, "the gain in dB");
  const Picture strong = with_wave(truth, 3.3, 0.15);
  Denoiser told;
  told.options.along = GPUIMG_ALONG_Y;
  expect_between(gain_in_db(told(strong), strong, truth), 6, kAny, "the gain in dB when told");
}

// With so few electrons, the scan lines are the first thing found.
void the_rows_of_a_noisy_lattice_are_not_banding(void ** /*state*/) {
  Random random(1);
  const Picture lattice = changed(Picture(512, 512), [&](double, const Place &at) {
    const auto wave = [](int64_t place) { return std::cos(static_cast<double>(place) * 0.3); };
    return 1 + 0.5 * std::exp(2 * (wave(at.x) + wave(at.y) - 2)) + random.real(-0.6, 0.6);
  });
  const Picture scanned = with_lines(lattice, 0, 0.1);
  expect_between(gain_in_db(Denoiser()(scanned), scanned, lattice), 3, kAny, "the gain in dB");
}

void layers_with_nothing_beneath_them_are_the_scene(void ** /*state*/) {
  expect_unharmed(0.02, [](Random &random) {
    return [layers = peaks(random, 60)](double /*x*/, double y) {
      double light = 0.3;
      for (const auto &[place, height, width] : layers) {
        light += 0.4 * height * bell(y - place, 1.2 + width);
      }
      return light;
    };
  });
}

void a_thin_layer_among_others_is_no_faulty_line(void ** /*state*/) {
  expect_unharmed(0.02, [](Random &random) {
    return [layers = peaks(random, 14)](double /*x*/, double y) {
      double light = 0.3;
      for (const auto &[place, height, width] : layers) {
        light += 0.2 * height * (1 + std::tanh(2 + 2 * width - std::abs(y - place)));
      }
      return light;
    };
  });
}

void bright_wires_on_a_dark_ground_are_the_scene(void ** /*state*/) {
  expect_unharmed(0.01, [](Random &random) {
    return [wires = peaks(random, 40)](double x, double y) {
      double light = 0.1;
      for (const auto &[place, height, other] : wires) {
        light += y > 120 * other && y < 350 ? height * bell(x - place - (other - 0.5) * y / 50, 1.5) : 0;
      }
      return light;
    };
  });
}

void a_fence_is_the_scene(void ** /*state*/) {
  for (const double taper : {0.0, 4e-4}) {
    const Picture picture = changed(scene(kSide, kSide), [=](double value, const Place &at) {
      const double place = static_cast<double>(at.x) * (1 + taper * static_cast<double>(at.y));
      return std::lerp(value, 0.1, std::min(2 * bell(std::remainder(place, 17.3), 1.5), 1.0));
    });
    expect_between(psnr(Denoiser()(picture), picture), 45, kAny, "the PSNR");
  }
}

void a_blurred_bar_is_not_taken_for_faulty_lines(void ** /*state*/) {
  for (const double sigma : {1.8, 2.4, 3.0}) {
    Random random(1);
    const Picture picture = changed(Picture(kSide, kSide), [&](double, const Place &at) {
      const double ground = 0.8 + 0.05 * std::sin(static_cast<double>(at.x + at.y) / 30);
      return ground * (1 - 0.8 * bell(static_cast<double>(at.y) - 90.3, sigma)) + random.real(-0.02, 0.02);
    });
    expect_between(psnr(Denoiser()(picture), picture), 45, kAny, "the PSNR");
  }
}

void packed_rods_are_the_scene(void ** /*state*/) {
  expect_unharmed(0.01, [](Random &random) {
    return [rows = peaks(random, kSide / 4)](double x, double y) {
      const double across = 0.9 * x + 0.44 * y;
      const auto &[start, height, length] = rows.at(static_cast<size_t>(across / 11));
      const double end = bell(std::remainder(0.9 * y - 0.44 * x + start, 50 + 40 * length), 3);
      return (0.5 + 0.5 * height) * std::sqrt(std::abs(std::sin(across * std::numbers::pi / 11))) * (1 - end);
    };
  });
}

void print_on_blank_paper_is_the_scene(void ** /*state*/) {
  expect_unharmed(0, [](Random &random) {
    return [&random, lines = peaks(random, kSide / 24)](double x, double y) {
      const auto &[place, length, drop] = lines.at(static_cast<size_t>(y) / 24);
      const auto row = static_cast<int>(y) % 24 - static_cast<int>(14 * drop);
      const bool is_in_line = row >= 0 && row <= 8 && x > 15 && x < 370 * length;
      return is_in_line && random.real(0, 1) < (row % 4 == 0 ? 0.85 : 0.35) ? random.real(0, 0.5) : 1;
    };
  });
}

// Compression leaves ripples beside the rules, so that the paper is not flat.
void the_rules_of_a_table_are_the_scene(void ** /*state*/) {
  expect_unharmed(0, [](Random &random) {
    return [&random](double x, double y) {
      const int row = static_cast<int>(y) % 19;
      const bool is_ink = row == 0 || (row > 5 && row < 14 && std::fmod(x, 90) < 50 && random.one_in(3));
      return is_ink ? random.real(0, 0.1) : std::min(1 + random.real(-0.03, 0.03) - 0.02 * (row % 2), 1.0);
    };
  });
}

void a_dark_shore_with_a_ragged_top_is_no_faulty_line(void ** /*state*/) {
  expect_unharmed(0.03, [](Random &random) {
    return [bay = random.real(190, 200)](double x, double y) {
      return y > (std::abs(x - bay) < 55 ? 103 : 100) && y < 108 ? 0.1 : 0.7;
    };
  });
}

void an_outline_near_the_border_is_no_faulty_line(void ** /*state*/) {
  for (const int64_t inset : {4, 11, 30}) {
    const Picture picture = changed(scene(kSide, 320), [=](double value, const Place &at) {
      const int64_t depth = std::min({at.x, at.y, kSide - 1 - at.x, 319 - at.y});
      return depth == inset || depth == inset + 1 ? 1 : value;
    });
    assert_true(Denoiser()(picture).values == picture.values);
  }
}

// Two rows of three unrelated pictures on white, so grainy that their edges seem to agree.
Picture montage(int64_t gap, uint32_t seed) {
  const int64_t pitch = 160 + gap;
  Random random(seed);
  const Picture panels = changed(scene(kSide, kSide, 1, seed), [&](double value, const Place &) {
    return value + random.real(-0.06, 0.06);
  });
  return changed(Picture(3 * pitch + gap, 2 * pitch + gap), [&](double, const Place &at) {
    const int64_t x = at.x % pitch - gap;
    const int64_t y = at.y % pitch - gap;
    return x >= 0 && y >= 0 ? panels.at(x + at.x / pitch * 100, y + at.y / pitch * 220) : 1.0;
  });
}

void the_dividers_of_a_montage_are_no_faulty_lines(void ** /*state*/) {
  for (const int64_t gap : {1, 2, 5}) {
    const Picture picture = montage(gap, gap);
    assert_true(Denoiser()(picture).values == picture.values);
  }
}

void the_dividers_of_a_montage_without_a_frame_stay(void ** /*state*/) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    const Picture panels = scene(kSide, 2 * kSide, 1, seed);
    const Picture picture = changed(Picture(3 * 122 - 2, 200), [&](double, const Place &at) {
      return at.x % 122 < 120 ? panels.at(at.x % 122, at.y + at.x / 122 * 250) : static_cast<float>(seed % 2);
    });
    assert_true(Denoiser()(picture).values == picture.values);
  }
}

void a_dead_line_is_mended_however_busy_the_scene(void ** /*state*/) {
  Random random(1);
  const Picture truth =
      changed(scene(256, 256), [&](double value, const Place &) { return value + random.real(-0.25, 0.25); });
  Denoiser automatic;
  automatic(
      changed(truth, [](double value, const Place &at) { return at.x == 70 || at.y == 99 ? 0.3 : value; }));
  assert_true(automatic.report.number("mended_lines") == 2);
}

void a_dead_line_in_a_montage_is_mended(void ** /*state*/) {
  const Picture truth = montage(3, 1);
  const Picture faulty =
      changed(truth, [](double value, const Place &at) { return at.x == 70 && value < 1 ? 0 : value; });
  expect_between(psnr(Denoiser()(faulty), truth) - psnr(faulty, truth), 10, kAny, "the gain in dB");
}

void evenly_spaced_dead_lines_are_no_dividers(void ** /*state*/) {
  Random random(1);
  const Picture truth =
      changed(Picture(kSide, kSide), [&](double, const Place &) { return random.real(0.45, 0.55); });
  const Picture faulty = changed(
      truth, [](double value, const Place &at) { return at.x > 2 && at.x % (kSide / 3) < 2 ? 0 : value; });
  expect_between(psnr(Denoiser()(faulty), truth) - psnr(faulty, truth), 15, kAny, "the gain in dB");
}

// As an infrared camera gives it.
Picture faint_scene() {
  return changed(scene(256, 256), [](double value, const Place &) { return 8 + value; });
}

void dead_and_hot_lines_on_a_faint_scene_are_not_taken_for_no_data(void ** /*state*/) {
  const Picture truth = faint_scene();
  for (int64_t column = 100; column < 104; ++column) {
    for (const double stuck : {0, 16}) {
      const Picture faulty =
          changed(truth, [=](double value, const Place &at) { return at.x == column ? stuck : value; });
      expect_between(largest_difference(Denoiser()(faulty), truth), 0, 0.5, "the largest error");
    }
  }
}

void a_narrow_gap_stays_while_the_lines_beside_it_go(void ** /*state*/) {
  for (const int64_t width : {6, 7, 9}) {
    const auto parted = [=](const Picture &picture) {
      return changed(picture, [=](double value, const Place &at) {
        return at.x > 102 && at.x <= 102 + width ? 0 : value;
      });
    };
    const Picture truth = parted(faint_scene());
    const Picture striped = parted(with_lines(faint_scene(), 0, 0.05));
    const Picture result = Denoiser()(striped);
    assert_true(parted(result).values == result.values);
    expect_between(psnr(result, truth) - psnr(striped, truth), 5, kAny, "the gain in dB");
  }
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(lattices_are_the_scene_and_scan_lines_on_them_are_not),
                              cmocka_unit_test(fringes_along_an_axis_are_the_scene),
                              cmocka_unit_test(even_fringes_are_not_banding_however_fine),
                              cmocka_unit_test(a_wave_goes_if_it_is_faint_or_the_caller_says_so),
                              cmocka_unit_test(the_rows_of_a_noisy_lattice_are_not_banding),
                              cmocka_unit_test(layers_with_nothing_beneath_them_are_the_scene),
                              cmocka_unit_test(a_thin_layer_among_others_is_no_faulty_line),
                              cmocka_unit_test(bright_wires_on_a_dark_ground_are_the_scene),
                              cmocka_unit_test(a_fence_is_the_scene),
                              cmocka_unit_test(a_blurred_bar_is_not_taken_for_faulty_lines),
                              cmocka_unit_test(packed_rods_are_the_scene),
                              cmocka_unit_test(print_on_blank_paper_is_the_scene),
                              cmocka_unit_test(the_rules_of_a_table_are_the_scene),
                              cmocka_unit_test(a_dark_shore_with_a_ragged_top_is_no_faulty_line),
                              cmocka_unit_test(an_outline_near_the_border_is_no_faulty_line),
                              cmocka_unit_test(the_dividers_of_a_montage_are_no_faulty_lines),
                              cmocka_unit_test(the_dividers_of_a_montage_without_a_frame_stay),
                              cmocka_unit_test(a_dead_line_is_mended_however_busy_the_scene),
                              cmocka_unit_test(a_dead_line_in_a_montage_is_mended),
                              cmocka_unit_test(evenly_spaced_dead_lines_are_no_dividers),
                              cmocka_unit_test(dead_and_hot_lines_on_a_faint_scene_are_not_taken_for_no_data),
                              cmocka_unit_test(a_narrow_gap_stays_while_the_lines_beside_it_go)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
