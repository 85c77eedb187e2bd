#include "denoise/estimate/directions.hpp"

#include "core/quantile.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr int64_t kSide = 256;  // of the tiles whose spectra are averaged
constexpr int64_t kColumns = kSide / 2 + 1;
constexpr int64_t kMostTiles = 16;
constexpr int kAngles = 720;
constexpr int kLeastRadius = 4;
// Wide stripes reach only the low frequencies, where a search over all would lose them.
constexpr int kLowRadius = 24;
constexpr size_t kMostRidges = 3;
constexpr size_t kMostLowRidges = 2;
constexpr int kAnglesBetweenRidges = kAngles / 18;
constexpr double kLeastRidge = 1.7;

struct Tile {
  const Patch *patch;
  int64_t left;
  int64_t top;
};

std::vector<Tile> choose_tiles(const std::vector<Patch> &patches) {
  std::vector<Tile> all;
  for (const Patch &patch : patches) {
    const auto starts = [](int64_t side) {
      const int64_t count = divide_up(side - 1, kSide);
      std::vector<int64_t> found(count);
      for (int64_t i = 1; i < count; ++i) {
        found[i] = i * (side - 1 - kSide) / (count - 1);
      }
      return found;
    };
    for (const int64_t top : starts(patch.samples.height)) {
      for (const int64_t left : starts(patch.samples.width)) {
        all.push_back({&patch, left, top});
      }
    }
  }
  // Steps of the golden ratio leave out no column of tiles.
  constexpr double kGolden = 0.6180339887;
  std::vector<Tile> chosen;
  for (double place = 0; !all.empty() && std::ssize(chosen) < kMostTiles;
       place = std::fmod(place + kGolden, 1)) {
    const auto next = all.begin() + static_cast<ptrdiff_t>(place * static_cast<double>(all.size()));
    chosen.push_back(*next);
    all.erase(next);
  }
  return chosen;
}

// Of the weighted gradient, whose spectrum is nearly flat in an image without stripes.
std::vector<double> gradient_power(HostDevice &cpu, const Tile &tile, int64_t step) {
  const Plane &samples = tile.patch->samples;
  const int64_t width = std::min(kSide, samples.width - 1);
  const int64_t height = std::min(kSide, samples.height - 1);
  std::vector<double> gradient(width * height);
  for (int64_t y = 0; y < height; ++y) {
    const float *row = samples.row(tile.top + y) + tile.left;
    const float *weights = tile.patch->weights.row(tile.top + y) + tile.left;
    for (int64_t x = 0; x < width; ++x) {
      gradient[y * width + x] = weights[x] > 0 ? weights[x] * (row[x + step] - row[x]) : 0;
    }
  }
  return cpu.power_spectrum(View::packed(gradient.data(), SampleType::f64, width, height), kSide, kSide, 1);
}

std::vector<double> mean_power(Context &context, const std::vector<Patch> &patches) {
  const std::vector<Tile> tiles = choose_tiles(patches);
  std::vector<double> sum(kColumns * kSide);
  Workers &workers = context.workers();
  workers.in_order(2 * std::ssize(tiles), workers.count(), [&](int64_t task) -> Workers::Delivery {
    const Tile &tile = tiles[task / 2];
    return
        [&sum, power = gradient_power(context.cpu(), tile, task % 2 == 0 ? 1 : tile.patch->samples.width)] {
          std::transform(sum.begin(), sum.end(), power.begin(), sum.begin(), std::plus<>());
        };
  });
  return sum;
}

double degrees_of(int angle) {
  return 180.0 * angle / kAngles - 90;
}

// For each direction, the mean along its ray of the power over that of the median direction.
std::vector<double> ridge_heights(const std::vector<double> &power, int end_radius) {
  std::vector<std::array<double, 2>> rays(kAngles);
  for (int angle = 0; angle < kAngles; ++angle) {
    rays[angle] = {std::cos(radians(degrees_of(angle))), std::sin(radians(degrees_of(angle)))};
  }
  const auto at = [&](double kx, double ky) {
    const auto x = static_cast<int64_t>(kx);
    const auto y = static_cast<int64_t>(ky + kSide);
    const auto in_row = [&](int64_t row) {
      const double *pair = &power[row % kSide * kColumns + x];
      return pair[0] + (kx - static_cast<double>(x)) * (pair[1] - pair[0]);
    };
    return in_row(y) + (ky + kSide - static_cast<double>(y)) * (in_row(y + 1) - in_row(y));
  };
  std::vector<double> heights(kAngles);
  std::vector<double> ring(kAngles);
  double total = 0;
  for (int radius = kLeastRadius; radius < end_radius; ++radius) {
    for (int angle = 0; angle < kAngles; ++angle) {
      ring[angle] = at(radius * rays[angle][0], radius * rays[angle][1]);
    }
    // Lines on a flat ground leave no power at all in other directions.
    const double usual =
        std::max(median(std::vector(ring)), 1e-9 * *std::max_element(ring.begin(), ring.end()));
    const double weight = 1 / std::sqrt(radius);
    for (int angle = 0; usual > 0 && angle < kAngles; ++angle) {
      heights[angle] += weight * ring[angle] / usual;
    }
    total += weight;
  }
  for (double &height : heights) {
    height /= total;
  }
  return heights;
}

std::vector<Ridge> highest_ridges(const std::vector<double> &heights, size_t most) {
  std::vector<int> peaks;
  for (int angle = 0; angle < kAngles; ++angle) {
    bool is_peak = heights[angle] >= kLeastRidge;
    for (int step = 1; is_peak && step <= kAnglesBetweenRidges; ++step) {
      is_peak = heights[(angle + step) % kAngles] <= heights[angle] &&
                heights[(angle + kAngles - step) % kAngles] < heights[angle];
    }
    if (is_peak) {
      peaks.push_back(angle);
    }
  }
  std::stable_sort(peaks.begin(), peaks.end(), [&](int a, int b) { return heights[a] > heights[b]; });
  peaks.resize(std::min(peaks.size(), most));
  std::vector<Ridge> ridges(peaks.size());
  std::transform(peaks.begin(), peaks.end(), ridges.begin(), [&](int angle) {
    return Ridge{Direction::of_degrees(degrees_of(angle)), heights[angle]};
  });
  return ridges;
}

}  // namespace

std::vector<Ridge> find_ridges(Context &context, const std::vector<Patch> &patches) {
  const std::vector<double> power = mean_power(context, patches);
  std::vector<Ridge> ridges = highest_ridges(ridge_heights(power, kSide / 2), kMostRidges);
  for (const Ridge &low : highest_ridges(ridge_heights(power, kLowRadius), kMostLowRidges)) {
    if (std::none_of(ridges.begin(), ridges.end(),
                     [&](const Ridge &ridge) { return ridge.direction.is_near(low.direction); })) {
      ridges.push_back(low);
    }
  }
  return ridges;
}

}  // namespace gpuimg::vsnr
