#include "ocr/layout/display/chains.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "core/quantile.hpp"
#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kLowestLetter = 6;  // pixels
constexpr double kLeastFill = 0.15;
constexpr double kSolidFill = 0.7;
constexpr double kMostCrossings = 3.5;  // of a row through a letter
// Between neighbours, as factors.
constexpr double kOtherHeight = 1.9;
constexpr double kOtherStroke = 2.3;
// In letter heights.
constexpr double kWidestLetters = 9;
constexpr double kWidestStroke = 0.65;
constexpr double kWidestGap = 1.1;
constexpr double kLeastAdvance = 0.2;
constexpr double kOffLine = 0.45;  // for a letter's middle
constexpr double kOffBaseline = 0.08;
constexpr double kOffSlantedBaseline = 0.2;  // more, at a slope of 1: a box's corner is no part of its letter
constexpr double kLevelEnds = 0.2;

constexpr double kSteepest = 1.25;
constexpr size_t kLeastLetters = 3;
constexpr size_t kLongestChain = 60;
constexpr size_t kLeastSlantedLetters = 4;
constexpr double kLeastStanding = 0.65;  // a share of the letters

// Bold, italic and small letters often touch.
int letters_in(const Blob &blob) {
  constexpr double kCrossingsALetter = 1.5;
  const double crossings = static_cast<double>(blob.runs) / blob.box.height();
  return std::max(
      std::min(blob.box.width() / blob.box.height(), static_cast<int>(crossings / kCrossingsALetter)), 1);
}

// What speaks against `right` being the next letter after `left`; HUGE_VAL if it cannot be.
double cost_of_link(const Blob &left, const Blob &right) {
  const auto [lower, higher] = std::minmax({left.box.height(), right.box.height()});
  const auto [thinner, thicker] = std::minmax({left.stroke_width(), right.stroke_width()});
  const double advance = right.box.centre_x() - left.box.centre_x();
  const double rise = std::abs(right.box.centre_y() - left.box.centre_y());
  if (higher > kOtherHeight * lower || thicker > kOtherStroke * thinner || advance < kLeastAdvance * lower ||
      rise > kSteepest * advance + kOffLine * lower || left.box.holds(right.box) ||
      right.box.holds(left.box)) {
    return HUGE_VAL;
  }
  return std::max(right.box.left - left.box.right, 0) + advance / 4 + rise;
}

// For each blob the next, where the two are each other's best choice, or -1.
std::vector<int> link_neighbours(const std::vector<Blob> &blobs) {
  const RectGrid grid(blobs, [](const Blob &blob) { return blob.box; });
  std::vector<int> after(blobs.size(), -1);
  std::vector<int> before(blobs.size(), -1);
  std::vector<double> costs(blobs.size(), HUGE_VAL);  // of the link to each
  for (int i = 0; i < std::ssize(blobs); ++i) {
    const Rect &box = blobs[i].box;
    Rect reach = box.grown(0, box.height() / 2.0);
    reach.left = box.left + box.width() / 2;
    reach.right += static_cast<int>(kWidestGap * box.height());
    double least = HUGE_VAL;
    int best = -1;
    grid.for_each(reach, [&](int other) {
      if (const double cost = cost_of_link(blobs[i], blobs[other]); cost < least) {
        least = cost;
        best = other;
      }
    });
    if (best >= 0 && least < costs[best]) {
      if (before[best] >= 0) {
        after[before[best]] = -1;
      }
      costs[best] = least;
      before[best] = i;
      after[i] = best;
    }
  }
  return after;
}

// Whether the letter lies on the line through the first and the last of a row of three or more.
bool continues(std::span<const Blob *const> row, const Blob &next) {
  const Rect &first = row.front()->box;
  const Rect &last = row.back()->box;
  const double share = (last.centre_x() - first.centre_x()) / (next.box.centre_x() - first.centre_x());
  const double expected = first.centre_y() + share * (next.box.centre_y() - first.centre_y());
  const auto [lower, higher] = std::minmax({row[row.size() / 2]->box.height(), next.box.height()});
  return row.size() < kLongestChain && std::abs(last.centre_y() - expected) <= kOffLine * higher &&
         higher <= kOtherHeight * lower;
}

// Sets the baseline that has this slope and the most feet on it.
Chain with_slope(Chain chain, double slope) {
  std::vector<double> feet;
  feet.reserve(chain.letters.size());
  for (const Rect &letter : chain.letters) {
    feet.push_back(letter.bottom - slope * (letter.centre_x() - chain.letters.front().centre_x()));
  }
  chain.slope = slope;
  chain.foot = median(feet);
  const double tolerance = (kOffBaseline + kOffSlantedBaseline * std::abs(slope)) * chain.height + 0.5;
  chain.standing = static_cast<int>(std::count_if(
      feet.begin(), feet.end(), [&](double y) { return std::abs(y - chain.foot) <= tolerance; }));
  return chain;
}

// The median over all pairs of feet that lie a third of the row apart or more.
double slope_of(const std::vector<Rect> &letters) {
  std::vector<double> slopes;
  for (size_t i = 0; i < letters.size(); ++i) {
    for (size_t j = i + 1 + letters.size() / 3; j < letters.size(); ++j) {
      slopes.push_back((letters[j].bottom - letters[i].bottom) /
                       (letters[j].centre_x() - letters[i].centre_x()));
    }
  }
  return median(slopes);
}

// As in a weave, a grille or a row of windows.
bool is_pattern(std::span<const Blob *const> row) {
  constexpr size_t kLeastRepeats = 8;
  const Blob &middle = *row[row.size() / 2];
  const auto is_near = [](int64_t a, int64_t b) { return 16 * std::abs(a - b) <= b; };
  const auto repeats = std::count_if(row.begin(), row.end(), [&](const Blob *blob) {
    return is_near(blob->box.width(), middle.box.width()) &&
           is_near(blob->box.height(), middle.box.height()) && is_near(blob->pixels, middle.pixels) &&
           is_near(blob->runs, middle.runs);
  });
  return row.size() >= kLeastRepeats && 4 * repeats > 3 * std::ssize(row);
}

std::optional<Chain> chain_of(std::span<const Blob *const> row, double page_slope) {
  int letters = 0;
  int stroked = 0;
  int crossed_twice = 0;
  for (const Blob *blob : row) {
    letters += letters_in(*blob);
    // E, L and T are crossed only once in each row.
    const bool is_shaped = blob->fill() < kSolidFill && 3 * blob->box.width() > blob->box.height();
    stroked += blob->has_strokes() || is_shaped ? letters_in(*blob) : 0;
    crossed_twice += blob->has_strokes() ? letters_in(*blob) : 0;
  }
  if (letters < int{kLeastLetters} + (row.size() < kLeastLetters ? 1 : 0) ||
      stroked < std::max(letters / 2, 2) || 4 * crossed_twice < letters || is_pattern(row)) {
    return std::nullopt;
  }
  Chain chain{.stroked = stroked};
  std::vector<int> heights;
  for (const Blob *blob : row) {
    chain.letters.push_back(blob->box);
    heights.push_back(blob->box.height());
  }
  chain.height = median(heights);
  const Chain level = with_slope(chain, page_slope);
  const Chain slanted = with_slope(chain, slope_of(chain.letters));
  const double length = chain.letters.back().centre_x() - chain.letters.front().centre_x();
  const bool is_level = row.size() < kLeastSlantedLetters || level.standing >= slanted.standing ||
                        std::abs(slanted.slope - page_slope) * length <= kLevelEnds * chain.height;
  const Chain &best = is_level ? level : slanted;
  if (best.standing < std::max<double>(kLeastStanding * static_cast<double>(row.size()),
                                       static_cast<double>(std::min(row.size(), kLeastLetters))) ||
      std::abs(best.slope) > kSteepest) {
    return std::nullopt;
  }
  return best;
}

}  // namespace

bool may_be_in_a_chain(const Blob &blob) {
  const int height = blob.box.height();
  return height >= kLowestLetter && blob.box.width() <= kWidestLetters * height &&
         blob.fill() >= kLeastFill && blob.stroke_width() <= kWidestStroke * height &&
         static_cast<double>(blob.runs) <= kMostCrossings * std::max(height, blob.box.width());
}

std::vector<Chain> find_chains(const std::vector<Blob> &blobs, double slope) {
  const std::vector<int> after = link_neighbours(blobs);
  std::vector<bool> follows(blobs.size());
  for (const int next : after) {
    if (next >= 0) {
      follows[next] = true;
    }
  }
  std::vector<Chain> chains;
  std::vector<const Blob *> row;
  const auto finish = [&] {
    if (std::optional<Chain> chain = chain_of(row, slope)) {
      chains.push_back(std::move(*chain));
    }
    row.clear();
  };
  for (int first = 0; first < std::ssize(blobs); ++first) {
    for (int i = follows[first] ? -1 : first; i >= 0; i = after[i]) {
      if (row.size() >= 2 && !continues(row, blobs[i])) {
        finish();
      }
      row.push_back(&blobs[i]);
    }
    finish();
  }
  return chains;
}

}  // namespace gpuimg::layout
