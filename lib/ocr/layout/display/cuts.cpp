#include "ocr/layout/display/cuts.hpp"

#include <array>

#include "ocr/layout/scan.hpp"

namespace gpuimg::layout {
namespace {

// The levels lie closer near white, since white letters are legible on a pale ground.
constexpr std::array<uint8_t, 5> kDarkLevels{45, 90, 135, 180, 215};
constexpr std::array<uint8_t, 5> kLightLevels{11, 30, 65, 110, 160};
constexpr std::array<uint8_t, 2> kWhiteLevels{22, 70};
constexpr uint8_t kVividLevel = 140;

// Paper is light, and most of its region's pixels lie within so many grey levels of each other.
constexpr int kDarkestPaper = 140;
constexpr int kWhitePaper = 200;
constexpr int kEvenPaper = 30;
constexpr double kPaperQuantile = 0.35;
constexpr double kMiddlePaper = 0.7;
constexpr double kLightQuantile = 0.95;
constexpr int kOutline = 40;  // below the paper
// Where a lighter cut adds less of the region than this, it serves as well.
constexpr double kLeastGain = 0.025;

}  // namespace

std::vector<Cut> choose_cuts(const RegionColours &region) {
  const Histogram &lumas = region.lumas;
  if (region.is_bilevel) {
    return {{Plane::dark, kWhite / 2}, {Plane::light, kWhite / 2, lumas.quantile(kPaperQuantile) == kWhite}};
  }
  const int paper = lumas.quantile(kPaperQuantile);
  const int lightest = lumas.quantile(kLightQuantile);
  const bool is_paper = !region.has_colours && paper >= kDarkestPaper && lightest - paper <= kEvenPaper;
  std::vector<Cut> cuts;
  // Black letters on a dark colour.
  if (const int middle = lumas.quantile(0.5);
      region.has_colours && middle < kDarkLevels[0] + kEvenPaper / 2) {
    cuts.push_back({Plane::dark, static_cast<uint8_t>(middle / 2)});
  }
  for (size_t i = 0; i < kDarkLevels.size(); ++i) {
    const uint8_t level = kDarkLevels[i];
    const bool is_needless = i + 1 < kDarkLevels.size() && kDarkLevels[i + 1] < paper - kEvenPaper &&
                             lumas.share_below(kDarkLevels[i + 1]) - lumas.share_below(level) < kLeastGain;
    if (lumas.share_below(level) > 0 && !(is_paper && (level > paper - kEvenPaper / 2 || is_needless))) {
      cuts.push_back({Plane::dark, level});
    }
  }
  for (const uint8_t level : kLightLevels) {
    if (lumas.share_below(kWhite + 1 - level) < 1 &&
        !(is_paper && kWhite - level < lumas.quantile(kMiddlePaper))) {
      cuts.push_back({Plane::light, level, paper >= kWhitePaper && paper > kWhite - level});
    }
  }
  if (is_paper) {
    cuts.push_back({Plane::light, static_cast<uint8_t>(kWhite - paper + kOutline), true});
  }
  if (region.has_colours) {
    for (const uint8_t level : kWhiteLevels) {
      cuts.push_back({Plane::white, level});
    }
    cuts.push_back({Plane::vivid, kVividLevel});
  }
  return cuts;
}

}  // namespace gpuimg::layout
