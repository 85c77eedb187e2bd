#include "tissue.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace samples {
namespace {

constexpr double kCellSize = 34;  // pixels
constexpr int kRowsPerGrain = 6;

// The standard's distributions differ from one library to the next; its generators do not.
class Dice {
 public:
  double between(double least, double most) {
    return least + (most - least) * static_cast<double>(generator_()) / 0x1p32;
  }
  double noise() { return between(-1, 1) + between(-1, 1) + between(-1, 1); }

 private:
  std::mt19937 generator_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
};

struct Cell {
  double x;
  double y;
  double angle;  // of its nucleus
  double brightness;
};

std::vector<Cell> scatter_cells(int width, int height, Dice &dice) {
  std::vector<Cell> cells;
  for (int attempt = 0; attempt < width * height / 100; ++attempt) {
    const Cell cell{dice.between(0, width), dice.between(0, height), dice.between(0, std::numbers::pi),
                    dice.between(0.25, 0.6)};
    if (std::none_of(cells.begin(), cells.end(), [&](const Cell &other) {
          return std::hypot(other.x - cell.x, other.y - cell.y) < kCellSize;
        })) {
      cells.push_back(cell);
    }
  }
  return cells;
}

// A membrane runs where the two nearest cells are equally far.
double glow_at(const std::vector<Cell> &cells, double x, double y) {
  const Cell *own = cells.data();
  double nearest_2 = HUGE_VAL;
  double second_2 = HUGE_VAL;
  for (const Cell &cell : cells) {
    const double distance_2 = (cell.x - x) * (cell.x - x) + (cell.y - y) * (cell.y - y);
    second_2 = std::min(second_2, std::max(distance_2, nearest_2));
    if (distance_2 < nearest_2) {
      nearest_2 = distance_2;
      own = &cell;
    }
  }
  const double membrane = std::exp(-std::pow((std::sqrt(second_2) - std::sqrt(nearest_2)) / 3.5, 2));
  const double along = (x - own->x) * std::cos(own->angle) + (y - own->y) * std::sin(own->angle);
  const double across = (y - own->y) * std::cos(own->angle) - (x - own->x) * std::sin(own->angle);
  const double nucleus = 1 / (1 + std::exp(8 * (std::hypot(along / 11, across / 8) - 1)));
  return 0.3 + 0.4 * membrane + own->brightness * nucleus;
}

}  // namespace

std::vector<uint8_t> render_tissue(int width, int height) {
  Dice dice;
  const std::vector<Cell> cells = scatter_cells(width, height, dice);
  std::vector<double> absorbed(static_cast<size_t>(width) * height);
  for (int grain = 0; grain < height / kRowsPerGrain; ++grain) {
    const auto x = static_cast<size_t>(dice.between(0, 0.6 * width));
    const double middle = dice.between(0, height);
    const double radius = dice.between(1, 3);
    const double density = dice.between(0.2, 0.7);
    for (int y = 0; y < height; ++y) {
      absorbed[static_cast<size_t>(y) * width + x] += density * std::exp(-std::pow((y - middle) / radius, 2));
    }
  }
  std::vector<uint8_t> pixels;
  for (int y = 0; y < height; ++y) {
    double light = 255;
    for (int x = 0; x < width; ++x) {
      light *= std::exp(-absorbed[pixels.size()]);
      const double mean = light * glow_at(cells, x + 3 * std::sin(y / 17.0), y + 3 * std::sin(x / 19.0));
      pixels.push_back(
          static_cast<uint8_t>(std::clamp(mean + 0.3 * std::sqrt(mean) * dice.noise(), 0.0, 255.0)));
    }
  }
  return pixels;
}

}  // namespace samples
