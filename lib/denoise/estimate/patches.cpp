#include "denoise/estimate/patches.hpp"

#include <numbers>

#include "core/quantile.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr int64_t kLargestSide = 1024;
constexpr int64_t kLeastSide = 16;
// There are more patches where they are small.
constexpr int64_t kFewestPatches = 4;
constexpr int64_t kMostPatches = 16;
constexpr int64_t kLeastPixels = 1 << 20;
// Calm is judged on cells of this side, each with its eight neighbours.
constexpr int64_t kCell = 4;
// This share of a patch has the full weight.
constexpr double kCalmShare = 0.3;

Plane read_samples(const Stack &input, const PatchPlace &place, const Scale &scale) {
  const Image part(resized(input.shape(place.first[2]), place.size));
  input.read(place.first, part.view());
  Plane samples(place.size[0], place.size[1]);
  std::vector<double> row(samples.width);
  for (int64_t y = 0; y < samples.height; ++y) {
    read_row(part.view().channel(place.channel), y, row.data());
    std::transform(row.begin(), row.end(), samples.row(y), [&](double sample) {
      constexpr double kFarOutOfRange = 1e6;
      const double value = (scale.curve(sample) - scale.offset) / scale.scale;
      return std::abs(value) < kFarOutOfRange ? static_cast<float>(value) : std::nanf("");
    });
  }
  return samples;
}

// The squared gradient, summed over each cell. What is not finite is left out.
Plane cell_energies(const Plane &samples) {
  Plane cells(divide_up(samples.width, kCell), divide_up(samples.height, kCell));
  for (int64_t y = 0; y + 1 < samples.height; ++y) {
    const float *row = samples.row(y);
    for (int64_t x = 0; x + 1 < samples.width; ++x) {
      const float dx = row[x + 1] - row[x];
      const float dy = row[x + samples.width] - row[x];
      const float energy = dx * dx + dy * dy;
      cells.row(y / kCell)[x / kCell] += std::isnan(energy) ? 0 : energy;
    }
  }
  return cells;
}

Plane local_energies(const Plane &cells) {
  Plane local(cells.width, cells.height);
  for (int64_t y = 0; y < cells.height; ++y) {
    for (int64_t x = 0; x < cells.width; ++x) {
      for (int64_t near = 0; near < 9; ++near) {
        local.row(y)[x] += cells.row(
            std::clamp<int64_t>(y + near / 3 - 1, 0,
                                cells.height - 1))[std::clamp<int64_t>(x + near % 3 - 1, 0, cells.width - 1)];
      }
    }
  }
  return local;
}

float calm_energy(const std::vector<Plane> &energies) {
  std::vector<float> all;
  for (const Plane &plane : energies) {
    std::copy_if(plane.values.begin(), plane.values.end(), std::back_inserter(all),
                 [](float energy) { return energy > 0; });
  }
  return static_cast<float>(quantile(all, kCalmShare));
}

Plane weigh(const Plane &samples, const Plane &energies, float calm) {
  Plane weights(samples.width, samples.height);
  for (int64_t y = 0; y + 1 < samples.height; ++y) {
    const float *row = samples.row(y);
    for (int64_t x = 0; x + 1 < samples.width; ++x) {
      const float energy = energies.row(y / kCell)[x / kCell];
      if (energy > 0 && !std::isnan(row[x] + row[x + 1] + row[x + samples.width])) {
        weights.row(y)[x] = std::min(1.0F, calm / energy);
      }
    }
  }
  return weights;
}

// Of value(sample, step across), between places that lie `lag` apart along the direction.
template <class Value>
double mean_change(const std::vector<Patch> &patches, const Direction &direction, int64_t lag,
                   const Value &value) {
  constexpr int64_t kStride = 3;
  const double shift = direction.slope * static_cast<double>(lag);
  const auto aside = static_cast<int64_t>(std::floor(shift));
  const double share = shift - static_cast<double>(aside);
  const int64_t margin = std::max(std::abs(aside) + 2, lag);
  double sum = 0;
  double count = 0;
  for (const Patch &patch : patches) {
    const Plane &samples = patch.samples;
    const int64_t across = direction.transposed ? samples.width : 1;
    const int64_t next = lag * (direction.transposed ? 1 : samples.width) + aside * across;
    for (int64_t y = margin; y < samples.height - margin; y += kStride) {
      for (int64_t x = margin; x < samples.width - margin; ++x) {
        const float *here = samples.row(y) + x;
        const double there =
            (1 - share) * value(here + next, across) + share * value(here + next + across, across);
        const double change = std::abs(there - value(here, across));
        if (patch.weights.row(y)[x] > 0 && !std::isnan(change)) {
          sum += change;
          ++count;
        }
      }
    }
  }
  return count > 0 ? sum / count : 0;
}

}  // namespace

Plane Plane::transposed() const {
  constexpr int64_t kBand = 16;
  Plane turned(height, width);
  for (int64_t top = 0; top < height; top += kBand) {
    for (int64_t x = 0; x < width; ++x) {
      for (int64_t y = top; y < std::min(top + kBand, height); ++y) {
        turned.row(x)[y] = row(y)[x];
      }
    }
  }
  return turned;
}

std::vector<PatchPlace> choose_patches(const Stack &input) {
  const View first = input.shape(0);
  const auto tiles = [](int64_t side) {
    return std::clamp<int64_t>((side + kLargestSide / 2) / kLargestSide, 1, 2);
  };
  const int64_t pixels = std::min(first.width, kLargestSide) * std::min(first.height, kLargestSide);
  const int64_t count =
      std::min(std::clamp(kLeastPixels / pixels, kFewestPatches, kMostPatches),
               input.depth() * first.colour_channels() * tiles(first.width) * tiles(first.height));
  std::vector<PatchPlace> places;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t z = (2 * i + 1) * input.depth() / (2 * count);
    const View shape = input.shape(z);
    const Point size = {std::min(shape.width, kLargestSide), std::min(shape.height, kLargestSide), 1};
    const auto start = [&](int64_t side, int64_t length, int64_t tile) {
      const int64_t centre = (2 * (tile % tiles(side)) + 1) * side / (2 * tiles(side));
      return std::clamp<int64_t>(centre - length / 2, 0, side - length);
    };
    if (std::min(size[0], size[1]) >= kLeastSide) {
      places.push_back(
          {{start(shape.width, size[0], i), start(shape.height, size[1], i / tiles(shape.width)), z},
           size,
           i % shape.colour_channels()});
    }
  }
  return places;
}

std::vector<Patch> read_patches(Context &context, const Stack &input, const std::vector<PatchPlace> &places,
                                const Scale &scale) {
  std::vector<Patch> patches(places.size());
  std::vector<Plane> energies(places.size());
  // In turn: a caller's stream must stay on the caller's thread, and a page may be far larger than its patch.
  for (size_t i = 0; i < places.size(); ++i) {
    patches[i] = {places[i], read_samples(input, places[i], scale)};
  }
  context.workers().for_each(std::ssize(places), [&](int64_t i) {
    energies[i] = local_energies(cell_energies(patches[i].samples));
  });
  const float calm = calm_energy(energies);
  context.workers().for_each(std::ssize(places), [&](int64_t i) {
    patches[i].weights = weigh(patches[i].samples, energies[i], calm);
  });
  return patches;
}

double Direction::degrees() const {
  const double lean = std::atan(slope) * 180 / std::numbers::pi;
  return transposed ? std::remainder(lean + 90, 180) : -lean;
}

bool Direction::is_near(const Direction &other) const {
  constexpr double kNearDegrees = 3;
  return std::abs(std::remainder(degrees() - other.degrees(), 180)) < kNearDegrees;
}

Direction Direction::of_degrees(double degrees) {
  const double angle = std::remainder(degrees, 180);
  return std::abs(angle) <= 45 ? Direction{false, -std::tan(radians(angle))}
                               : Direction{true, std::tan(radians(angle - 90))};
}

double roughness_along(const std::vector<Patch> &patches, const Direction &direction, int64_t lag) {
  return mean_change(patches, direction, lag, [](const float *here, int64_t /*across*/) { return *here; }) /
         std::hypot(1, direction.slope);
}

double roughness_across(const std::vector<Patch> &patches, const Direction &direction, int64_t lag) {
  return mean_change(patches, direction, lag,
                     [](const float *here, int64_t across) { return here[across] - *here; }) /
         std::numbers::sqrt2;
}

}  // namespace gpuimg::vsnr
