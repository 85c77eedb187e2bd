#include "ocr/layout/baseline.hpp"

#include <cmath>
#include <span>

#include "core/quantile.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kTerms = Baseline::kTerms;
constexpr double kTolerance = 0.13;  // of the letters' height; descenders reach about 0.35
constexpr size_t kLettersPerTerm = 6;
constexpr double kStandingFeet = 0.4;  // a quantile; descenders lie beyond it
constexpr double kBetterCurve = 0.75;  // its misfit over the straight line's

struct Foot {
  double x = 0;
  double y = 0;  // less the page's slope
  bool stands = false;
};

// Least squares over the feet that stand on the line, with each higher term drawn weakly towards 0.
void solve(const std::vector<Foot> &feet, int terms, double height, Baseline &line) {
  std::array<double, 2 * size_t{kTerms}> moments{};
  std::array<std::array<double, kTerms + 1>, kTerms> system{};
  for (const Foot &foot : feet) {
    const double u = (foot.x - line.centre) / line.half_width;
    double power = 1;
    for (int i = 0; foot.stands && i < 2 * terms - 1; ++i, power *= u) {
      moments[i] += power;
      if (i < terms) {
        system[i][kTerms] += power * foot.y;
      }
    }
  }
  if (moments[0] == 0) {
    return;
  }
  const double length = line.half_width / height;
  for (int i = 0; i < terms; ++i) {
    std::copy_n(moments.begin() + i, terms, system[i].begin());
    system[i][i] += i == 0 ? 0 : 10 / (length * length);
  }
  for (int pivot = 0; pivot < terms; ++pivot) {
    for (int i = 0; i < terms; ++i) {
      const double factor = i == pivot ? 0 : system[i][pivot] / system[pivot][pivot];
      for (int j = pivot; j <= kTerms; ++j) {
        system[i][j] -= factor * system[pivot][j];
      }
    }
  }
  for (int i = 0; i < terms; ++i) {
    line.terms[i] = system[i][kTerms] / system[i][i];
  }
}

// Fits and chooses the standing feet in turn. Returns the squared misfit, to which no foot adds more than a
// descender does.
double refine(std::vector<Foot> feet, int terms, double height, Baseline &line) {
  const double tolerance = std::max(kTolerance * height, 1.0);
  double misfit = 0;
  for (int round = 0; round < (terms > 2 ? 3 : 2); ++round) {
    solve(feet, terms, height, line);
    misfit = 0;
    for (Foot &foot : feet) {
      const double miss = std::min(std::abs(foot.y - line.y(foot.x)), tolerance);
      foot.stands = miss < tolerance;
      misfit += miss * miss;
    }
  }
  return misfit;
}

// At first, those feet stand that are level with most of their neighbours.
void choose_standing(std::vector<Foot> &feet, double height) {
  constexpr size_t kGroup = 3;
  std::array<double, 3 * kGroup> near{};
  const size_t count = std::min(near.size(), feet.size());
  for (size_t group = 0; group < feet.size(); group += kGroup) {
    const size_t first = std::min(group - std::min(group, kGroup), feet.size() - count);
    for (size_t i = 0; i < count; ++i) {
      near[i] = feet[first + i].y;
    }
    const double level = quantile(std::span(near.data(), count), kStandingFeet);
    for (size_t i = group; i < std::min(group + kGroup, feet.size()); ++i) {
      feet[i].stands = std::abs(feet[i].y - level) <= std::max(kTolerance * height, 1.0);
    }
  }
}

}  // namespace

Baseline fit_baseline(const std::vector<Rect> &letters, double height, double slope, int most_terms) {
  Baseline line{(letters.front().left + letters.back().right) / 2.0,
                (letters.back().right - letters.front().left) / 2.0};
  std::vector<Foot> feet;
  feet.reserve(letters.size());
  for (const Rect &letter : letters) {
    feet.push_back({letter.centre_x(), letter.bottom - slope * (letter.centre_x() - line.centre)});
  }
  line.terms[0] = feet.front().y;
  choose_standing(feet, height);
  const double misfit = refine(feet, std::min(most_terms, 2), height, line);
  if (const int terms = static_cast<int>(std::min<size_t>(1 + feet.size() / kLettersPerTerm, most_terms));
      terms > 2) {
    Baseline curve = line;
    if (refine(feet, terms, height, curve) < kBetterCurve * misfit) {
      line = curve;
    }
  }
  line.terms[1] += slope * line.half_width;
  return line;
}

}  // namespace gpuimg::layout
