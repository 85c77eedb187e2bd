#include "scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace samples {
namespace {

// A place, a direction or a colour. The floor is y = 0, and the eye looks along z.
struct Vector {
  double x;
  double y;
  double z;

  Vector operator+(const Vector &other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector operator-(const Vector &other) const { return *this + other * -1; }
  Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  [[nodiscard]] double dot(const Vector &other) const { return x * other.x + y * other.y + z * other.z; }
  [[nodiscard]] Vector unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};

struct Ball {
  Vector centre;  // it rests on the floor, so y is also its radius
  Vector colour;
};

constexpr std::array kBalls = {Ball{{0, 1.2, 7}, {0.6, 0.05, 0.05}},
                               Ball{{-2.3, 0.8, 5.8}, {0.05, 0.15, 0.6}},
                               Ball{{1.9, 0.6, 5}, {0.05, 0.4, 0.1}}};
constexpr Vector kEye{0, 2.2, 0};
constexpr Vector kSun{-0.48, 0.8, -0.36};
constexpr Vector kSky{0.8, 0.88, 1};

struct Hit {
  double distance = HUGE_VAL;
  const Ball *ball = nullptr;
};

Hit nearest_ball(const Vector &from, const Vector &direction) {
  Hit hit;
  for (const Ball &ball : kBalls) {
    const Vector to_centre = ball.centre - from;
    const double along = to_centre.dot(direction);
    const double half_chord_squared =
        ball.centre.y * ball.centre.y - to_centre.dot(to_centre) + along * along;
    const double distance = along - std::sqrt(std::max(half_chord_squared, 0.0));
    if (half_chord_squared > 0 && distance > 1e-6 && distance < hit.distance) {
      hit = {distance, &ball};
    }
  }
  return hit;
}

Vector lit(const Vector &colour, const Vector &place, const Vector &normal) {
  const double sunlight = nearest_ball(place, kSun).ball != nullptr ? 0 : std::max(normal.dot(kSun), 0.0);
  return colour * (0.35 + 0.8 * sunlight);
}

Vector trace(const Vector &from, const Vector &direction, int bounces) {
  if (const Hit hit = nearest_ball(from, direction); hit.ball != nullptr && bounces > 0) {
    const Vector place = from + direction * hit.distance;
    const Vector normal = (place - hit.ball->centre).unit();
    const Vector mirrored = direction - normal * (2 * direction.dot(normal));
    return lit(hit.ball->colour, place, normal) * 0.7 + trace(place, mirrored, bounces - 1) * 0.3;
  }
  if (direction.y >= 0) {
    return kSky;
  }
  const double distance = -from.y / direction.y;
  const Vector place = from + direction * distance;
  const bool dark = std::fmod(std::floor(place.x) + std::floor(place.z), 2) != 0;
  const double clearness = std::exp(-distance * distance / 400);
  const Vector tile = dark ? Vector{0.3, 0.27, 0.25} : Vector{0.95, 0.92, 0.85};
  return lit(tile, place, {0, 1, 0}) * clearness + kSky * (1 - clearness);
}

}  // namespace

std::vector<uint8_t> render_scene(int width, int height) {
  constexpr std::array kWithinPixel = {0.25, 0.75};
  std::vector<uint8_t> pixels;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      Vector colour{0, 0, 0};
      for (const double down : kWithinPixel) {
        for (const double across : kWithinPixel) {
          const Vector direction{x + across - width * 0.5, height * 0.15 - y - down, width * 0.8};
          colour = colour + trace(kEye, direction.unit(), 3) * 0.25;
        }
      }
      for (const double channel : {colour.x, colour.y, colour.z}) {
        pixels.push_back(static_cast<uint8_t>(255 * std::min(channel, 1.0)));
      }
    }
  }
  return pixels;
}

}  // namespace samples
