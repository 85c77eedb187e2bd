#include <array>
#include <numeric>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/blobs.hpp"
#include "ocr/layout/ink/dark_on_light.hpp"
#include "ocr/layout/ink/zones.hpp"
#include "ocr/layout/rect_grid.hpp"
#include "ocr/layout/scan.hpp"

namespace gpuimg::layout {
namespace {

// In grey levels.
constexpr int kPaperTolerance = 2;
constexpr int kLeastInk = 20;  // the ringing of JPEG mostly stays below it
constexpr int kLeastContrast = 32;

constexpr int kRowStep = 7;
constexpr double kLeastPaper = 0.4;  // a share of the page
constexpr double kPaleBelow = 0.6;   // contrast, as a share of the paper's level
// The largest step between neighbours, as a share of the contrast. Print that shows through is more blurred.
constexpr double kLeastSharpness = 0.5;
constexpr double kEvenInk = 0.85;       // a letter's contrast over the strongest in its word
constexpr double kWidestStroke = 0.45;  // of a letter's height
constexpr double kLongestWord = 8;      // of letters that touch, in their heights

// The level that most of the page has exactly, or 0.
int flat_paper_of(const View &grey) {
  std::array<int64_t, kWhite + 1> counts{};
  for (int64_t y = 0; y < grey.height; y += kRowStep) {
    for (int64_t x = y % kRowStep; x < grey.width; x += kRowStep) {
      ++counts[*grey.at<uint8_t>(x, y)];
    }
  }
  const auto paper = static_cast<int>(std::max_element(counts.begin(), counts.end()) - counts.begin());
  const auto count = [&](int from, int to) {
    return std::accumulate(counts.begin() + std::max(from, 0), counts.begin() + std::min<int>(to, kWhite) + 1,
                           0.0);
  };
  return count(paper - kPaperTolerance, paper + kPaperTolerance) >= kLeastPaper * count(0, kWhite) ? paper
                                                                                                   : 0;
}

struct PaleMark {
  const Zone *zone = nullptr;
  int contrast = 0;
};

// The zone's contrast if it is pale and sharp, else 0.
int pale_contrast(const Zone &zone, const View &grey, int paper) {
  int darkest = paper;
  int steepest = 0;
  for (const Run &run : zone.runs) {
    const auto *row = grey.at<uint8_t>(0, run.y);
    for (int x = run.left, before = paper; x < run.right; before = row[x++]) {
      darkest = std::min<int>(darkest, row[x]);
      steepest = std::max(steepest, before - row[x]);
    }
    if (paper - darkest >= kPaleBelow * paper) {
      return 0;
    }
  }
  const int contrast = paper - darkest;
  return contrast >= kLeastContrast && steepest >= kLeastSharpness * contrast ? contrast : 0;
}

bool is_letter(const Zone &zone) {
  const Blob blob{zone.box, zone.pixels, std::ssize(zone.runs)};
  return blob.is_like_a_letter() && zone.mean_run() < kWidestStroke * zone.box.height() + 1 &&
         zone.box.width() < kLongestWord * zone.box.height();
}

// The strongest contrast among the pale letters beside the mark; 0 for a speck, which has none.
int contrast_of_word(const PaleMark &mark, const std::vector<PaleMark> &letters, const RectGrid &reaches) {
  int neighbours = 0;
  int strongest = mark.contrast;
  reaches.for_each(mark.zone->box, [&](int i) {
    const Rect &box = letters[i].zone->box;
    if (mark.zone->box.height() < 2 * box.height() && mark.zone->box.width() < kLongestWord * box.height()) {
      ++neighbours;
      strongest = std::max(strongest, letters[i].contrast);
    }
  });
  return neighbours >= 2 ? strongest : 0;
}

// Print that has faded has as many specks as letters, and these are of every strength.
bool is_faded(const std::vector<PaleMark> &marks, const std::vector<PaleMark> &letters,
              const RectGrid &reaches) {
  const auto even = std::count_if(letters.begin(), letters.end(), [&](const PaleMark &letter) {
    return letter.contrast >= kEvenInk * contrast_of_word(letter, letters, reaches);
  });
  return 2 * even < std::ssize(marks);
}

void darken(const PaleMark &mark, const View &grey, int paper) {
  for (const Run &run : mark.zone->runs) {
    auto *row = grey.at<uint8_t>(0, run.y);
    for (int x = run.left; x < run.right; ++x) {
      row[x] = static_cast<uint8_t>(paper - (paper - row[x]) * paper / mark.contrast);
    }
  }
}

}  // namespace

void darken_pale_ink(const View &grey) {
  const int paper = flat_paper_of(grey);
  if (paper <= 2 * kLeastContrast) {
    return;
  }
  const Zones zones(bitmap_of_flags(grey, [&](int y, uint8_t *flags) {
    const auto *row = grey.at<uint8_t>(0, y);
    std::transform(
        row, row + grey.width, flags,
        [cut = static_cast<uint8_t>(paper - kLeastInk)](uint8_t level) { return level < cut ? 1 : 0; });
  }));
  std::vector<PaleMark> marks;
  std::vector<PaleMark> letters;
  for (const Zone &zone : zones.all()) {
    if (const int contrast = pale_contrast(zone, grey, paper); contrast > 0) {
      marks.push_back({&zone, contrast});
      if (is_letter(zone)) {
        letters.push_back(marks.back());
      }
    }
  }
  const RectGrid reaches(letters, [](const PaleMark &letter) {
    const Rect &box = letter.zone->box;
    return box.grown(3 * box.height(), box.height() / 2.0);
  });
  if (is_faded(marks, letters, reaches)) {
    return;
  }
  for (const PaleMark &mark : marks) {
    if (const int contrast = contrast_of_word(mark, letters, reaches); contrast > 0) {
      darken({mark.zone, contrast}, grey, paper);
    }
  }
}

}  // namespace gpuimg::layout
