#include <complex>

#include "core/quantile.hpp"
#include "denoise/automatic/treatments.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr int kIterations = 20;   // 200 differ by less than 0.4 dB
constexpr int64_t kLeastBin = 8;  // pixels along the shadows
constexpr double kBinsInSigma = 2.75;
constexpr int64_t kMostRows = 128;
constexpr int64_t kFittedColumns = 768;
constexpr int64_t kLeastColumns = 8;
constexpr double kFloor = 0.01;  // of the light

// The cost of a shadow's growing darker and lighter down the rows, over the penalty of the splitting.
struct Costs {
  float darken;
  float lighten;
  float brighten;  // of s above 0
};
constexpr Costs kEitherSign{0.01F, 0.01F, 0.05F};
constexpr Costs kLitFromTop{0.005F, 0.015F, 1e30F};
constexpr Costs kLitFromBottom{0.015F, 0.005F, 1e30F};

// The orthonormal cosine transform and then its inverse, in the order in which transform_columns reads them.
std::vector<float> cosine_matrices(int64_t size, int64_t padded) {
  std::vector<double> cosines(4 * size);
  for (int64_t i = 0; i < 4 * size; ++i) {
    cosines[i] = std::cos(std::numbers::pi * static_cast<double>(i) / static_cast<double>(2 * size)) *
                 std::sqrt(2 / static_cast<double>(size));
  }
  std::vector<float> matrices(2 * padded * size);
  const auto place = [&](int64_t made, int64_t read) {
    return (made / TRANSFORMED_ROWS * size + read) * TRANSFORMED_ROWS + made % TRANSFORMED_ROWS;
  };
  for (int64_t k = 0; k < size; ++k) {
    for (int64_t y = 0, turn = k; y < size; ++y, turn += 2 * k - (turn + 2 * k >= 4 * size ? 4 * size : 0)) {
      matrices[place(k, y)] = matrices[padded * size + place(y, k)] =
          static_cast<float>(cosines[turn] / (k == 0 ? std::numbers::sqrt2 : 1));
    }
  }
  return matrices;
}

// For each cosine along y, the filter whose gain is 1 / (0.2 L^2 + L + m), where L = 2 - 2 cos(kx). By
// partial fractions it is a difference of two geometric series.
void append_taps(int64_t width, int64_t height, std::vector<float> &table) {
  using Complex = std::complex<double>;
  for (int64_t k = 0; k < height; ++k) {
    const double m =
        0.03 +
        10 * (2 - 2 * std::cos(std::numbers::pi * static_cast<double>(k) / static_cast<double>(height)));
    const Complex gap = std::sqrt(Complex(1 - 0.8 * m, 1e-12));
    std::array<Complex, 2> terms;
    std::array<Complex, 2> ratios;
    for (size_t i = 0; i < 2; ++i) {
      const Complex half = 1.0 + (i == 0 ? 1.0 - gap : 1.0 + gap) / 0.8;
      const Complex ratio = half - std::sqrt(half * half - 1.0);
      ratios[i] = std::abs(ratio) < 1 ? ratio : 1.0 / ratio;
      terms[i] = (i == 0 ? 1.0 : -1.0) / gap / (1.0 / ratios[i] - ratios[i]);
    }
    const double decay = -std::log(std::max(std::abs(ratios[0]), std::abs(ratios[1])));
    const int64_t radius = std::min({static_cast<int64_t>(8 / decay) + 1, int64_t{MOST_TAPS} - 1, width});
    table.push_back(static_cast<float>(radius));
    for (int64_t tap = 0; tap < MOST_TAPS; ++tap) {
      table.push_back(static_cast<float>((terms[0] + terms[1]).real()));
      terms = {terms[0] * ratios[0], terms[1] * ratios[1]};
    }
  }
}

// The model on the bins of a cutout, in the work area.
class ShadowModel {
 public:
  // `extra` floats after the model's own are the caller's.
  ShadowModel(Plane &plane, const Cutout &cutout, double dark, int64_t extra) : plane_(plane) {
    const int64_t pitch = Plane::pitch_for(cutout.columns);
    const int64_t padded = round_up(cutout.rows, TRANSFORMED_ROWS);
    std::vector<float> table = cosine_matrices(cutout.rows, padded);
    const int64_t tables = SHADOW_PLANES * pitch * padded;
    inverse_ = static_cast<i32>(tables + padded * cutout.rows);
    grid_ = {.width = static_cast<i32>(cutout.columns),
             .height = static_cast<i32>(cutout.rows),
             .pitch = static_cast<i32>(pitch),
             .plane = static_cast<i32>(pitch * padded),
             .cosines = static_cast<i32>(tables),
             .taps = static_cast<i32>(tables + std::ssize(table)),
             .dark = static_cast<float>(dark),
             .floor = static_cast<float>(kFloor * std::max(plane.levels.high - dark, plane.levels.high))};
    append_taps(cutout.columns, cutout.rows, table);
    end_ = tables + std::ssize(table);
    plane.bench.reserve(Area::work, end_ + std::max(extra, Plane::scratch_for(cutout)));
    plane.bench.upload(table, Area::work, tables);
    plane.gather_into(cutout, Area::work, 0, pitch, end_);
  }

  [[nodiscard]] const ShadowGrid &grid() const { return grid_; }
  [[nodiscard]] int64_t end() const { return end_; }

  void solve(const Costs &costs) {
    run(StripeKernel::shadow_gradients);
    run(StripeKernel::shadow_busyness);
    const std::vector<Patch> seen = thinned({SHADOW_SPARE, SHADOW_WEIGHT}, 1 << 12);
    grid_.usual = 1e-6F + static_cast<float>(median(numbers_of(std::ssize(seen[0].values), [&](int64_t i) {
                    return seen[1].values[i] > 0.5F ? seen[0].values[i] : NAN;
                  })));
    grid_.darken = costs.darken;
    grid_.lighten = costs.lighten;
    grid_.brighten = costs.brighten;
    run(StripeKernel::start_shadows);
    ShadowGrid inverse = grid_;
    inverse.cosines = inverse_;
    const StripeLaunch transform{StripeKernel::transform_columns, grid_.width,
                                 divide_up(grid_.height, TRANSFORMED_ROWS), Area::work, Area::work};
    for (int iteration = 1; iteration <= kIterations; ++iteration) {
      run(StripeKernel::shadow_sources);
      plane_.bench.run(transform, grid_);
      run(StripeKernel::smooth_rows);
      plane_.bench.run(transform, inverse);
      if (iteration < kIterations) {
        run(StripeKernel::advance_shadows);
      }
    }
  }

  // Some planes of the model, with columns left out so that each has about `most` values.
  std::vector<Patch> thinned(std::initializer_list<int64_t> planes, int64_t most) {
    const int64_t step = divide_up(int64_t{grid_.width} * grid_.height, most);
    const int64_t width = divide_up(grid_.width, step);
    plane_.bench.reserve(Area::results, width * grid_.height * std::ssize(planes));
    int64_t offset = 0;
    for (const int64_t index : planes) {
      plane_.bench.run({StripeKernel::pick_samples, width, grid_.height, Area::work, Area::results},
                       Picking{index * grid_.plane, step, grid_.pitch, offset, 1, width, 1, 1});
      offset += width * grid_.height;
    }
    return plane_.download(std::vector(planes.size(), std::array<int64_t, 2>{width, grid_.height}));
  }

 private:
  void run(StripeKernel kernel) {
    plane_.bench.run({kernel, grid_.width, grid_.height, Area::work, Area::work}, grid_);
  }

  Plane &plane_;
  ShadowGrid grid_{};
  i32 inverse_ = 0;
  int64_t end_ = 0;
};

int64_t bin_along(const Plane &plane, bool turned) {
  return std::max(kLeastBin, divide_up(plane.height(turned), kMostRows));
}

}  // namespace

// Shadows add up on the light's way, so the plane is lit from the end that has fewer.
ShadowFit fit_shadows(Plane &plane, const Direction &direction, double width) {
  const Levels &levels = plane.levels;
  ShadowFit fit{{.kind = Kind::shadows,
                 .degrees = direction.degrees(),
                 .width = std::max(std::floor(width / kBinsInSigma), 1.0),
                 .dark = rounded_sample(levels, dark_sample(levels, 0))}};
  const Cutout cutout = plane.cutout(direction, std::lround(fit.shadows.width),
                                     bin_along(plane, direction.turned), kFittedColumns, kMostRows);
  if (cutout.columns < kLeastColumns || cutout.rows < 2) {
    return fit;
  }
  ShadowModel model(plane, cutout, levels.of_sample(fit.shadows.dark), 0);
  model.solve(kEitherSign);
  const Patch field = model.thinned({SHADOW_FIELD}, 1 << 15)[0];
  double power = 1e-30;
  double moment = 0;
  for (int64_t y = 0; y < field.height; ++y) {
    for (const float s : std::span(field.row(y), field.width)) {
      power += s * s;
      fit.dark_share += s < 0 ? s * s : 0;
      moment += s < 0 ? s * s * static_cast<double>(2 * y + 1 - field.height) : 0;
    }
  }
  fit.dark_share /= power;
  fit.shadows.length = moment >= 0 ? 0 : 1;
  return fit;
}

void remove_shadows(Plane &plane, const Treatment &shadows) {
  const Direction direction = Direction::of_degrees(shadows.degrees);
  const int64_t width = plane.width(direction.turned);
  const int64_t height = plane.height(direction.turned);
  const auto across = static_cast<int64_t>(std::clamp(shadows.width, 1.0, static_cast<double>(width)));
  const int64_t along = bin_along(plane, direction.turned);
  const auto margin =
      static_cast<int64_t>(std::ceil(std::abs(direction.slope) * static_cast<double>(height + 1) / 2));
  const Cutout cutout{direction,      -margin, 0,     (width + 2 * margin) / across,
                      height / along, across,  along, along};
  if (cutout.columns < kLeastColumns || cutout.rows < 2) {
    return;
  }
  const int64_t stretched = width + 2 * margin + 1;
  const int64_t pitch = Plane::pitch_for(stretched);
  ShadowModel model(plane, cutout, plane.levels.of_sample(shadows.dark), pitch * cutout.rows);
  model.solve(shadows.length == 0 ? kLitFromTop : kLitFromBottom);
  const ShadowGrid &grid = model.grid();
  const ShadowLifting lifting{.pitch = plane.pitch(direction.turned),
                              .field = SHADOW_FIELD * grid.plane,
                              .field_pitch = grid.pitch,
                              .stretched = static_cast<i32>(model.end()),
                              .stretched_pitch = static_cast<i32>(pitch),
                              .width = grid.width,
                              .height = grid.height,
                              .across = static_cast<i32>(across),
                              .along = static_cast<i32>(along),
                              .margin = static_cast<i32>(margin),
                              .middle = static_cast<i32>(height / 2),
                              .slope = static_cast<float>(direction.slope),
                              .dark = grid.dark};
  plane.bench.run({StripeKernel::stretch_shadows, stretched, cutout.rows, Area::work, Area::work}, lifting);
  plane.bench.run({StripeKernel::lift_shadows, width, height, Area::work, plane.to_change(direction.turned)},
                  lifting);
}

}  // namespace gpuimg::vsnr
