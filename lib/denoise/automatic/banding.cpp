#include "denoise/automatic/banding.hpp"

#include <array>
#include <numeric>

#include "core/quantile.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr int64_t kParts = 4;  // along the lines and across them
constexpr int64_t kLeastRepeats = 8;

using Wave = std::vector<double>;

double dot(const Wave &a, const Wave &b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Each detector errs by itself, so the wave is jagged. A fence or a lattice is blurred by the optics.
bool is_jagged(const Wave &wave) {
  constexpr double kOfSineOfFourLines = 2;
  Wave changes(wave.size());
  std::adjacent_difference(wave.begin(), wave.end(), changes.begin());
  changes[0] -= wave.back();
  return dot(changes, changes) > 1.05 * kOfSineOfFourLines * dot(wave, wave);
}

// How well the wave of each of 16 tiles agrees with that of the others. Three quarters of them must.
double score_of(const Patch &signs, int64_t period, double samples_each) {
  std::vector<Wave> tiles(kParts * kParts, Wave(period));
  const int64_t lines = signs.height / (kParts * period) * period;
  Wave all(period);
  for (int64_t tile = 0; tile < std::ssize(tiles); ++tile) {
    Wave &wave = tiles[tile];
    for (int64_t line = 0; line < lines; ++line) {
      wave[line % period] += signs.row(tile / kParts * lines + line)[tile % kParts];
    }
    const double mean = std::accumulate(wave.begin(), wave.end(), 0.0) / static_cast<double>(period);
    std::ranges::for_each(wave, [&](double &value) { value -= mean; });
    std::ranges::transform(all, wave, all.begin(), std::plus<>());
  }
  const double variance = samples_each * static_cast<double>(lines) / static_cast<double>(period);
  const auto agreement = [&](int64_t tile) {
    Wave others = all;
    std::ranges::transform(others, tiles[tile], others.begin(), std::minus<>());
    return dot(tiles[tile], others) / std::sqrt(variance * dot(others, others) + 1e-9);
  };
  return is_jagged(all) ? kParts * quantile(numbers_of(std::ssize(tiles), agreement), 0.25) : 0;
}

}  // namespace

double banding_score(const Patch &lines) {
  Patch signs(kParts, lines.height - 1);
  for (int64_t line = 0; line < signs.height; ++line) {
    for (int64_t i = 0; i < lines.width; ++i) {
      signs.row(line)[i * kParts / lines.width] += sign_of(lines.row(line + 1)[i] - lines.row(line)[i]);
    }
  }
  double best = 0;
  for (int64_t period = 2; period <= std::min(kLongestPeriod, signs.height / kLeastRepeats); ++period) {
    best = std::max(best, score_of(signs, period, static_cast<double>(lines.width) / kParts));
  }
  return best;
}

}  // namespace gpuimg::vsnr
