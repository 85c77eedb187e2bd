// Areas whose hue differs from the paper's are either tints over the print, or ink that luma hardly shows.
#include "core/quantile.hpp"
#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/ink/colour.hpp"
#include "ocr/layout/ink/dark_on_light.hpp"
#include "ocr/layout/ink/zones.hpp"

namespace gpuimg::layout {
namespace {

// In grey levels.
constexpr int kDarkestPaper = 128;
constexpr int kLeastHue = 56;  // stains, and the fringes of JPEG, have less

constexpr int kSamplesASide = 48;
// Rows are searched in blocks of this many pixels, and only where a sample is coloured.
constexpr int kBlock = 32;
constexpr int kSampleStep = 3;

// Shares of the paper's brightness.
constexpr double kDarkestTint = 0.65;
constexpr double kLightestPrint = 0.5;

// In pixels. The coloured fringes of screen fonts are narrower and lower than a tint.
constexpr int kNarrowestTint = 4;
constexpr int kLowestTint = 10;
constexpr int kBlur = 2;

constexpr double kLeastEndsAtPrint = 0.04;  // a share of a tint's runs
constexpr double kHueOverLuma = 2.5;        // for yellow on white it is 4 to 9, and for red 1.4
constexpr int kInkOverPaper = 3;            // in distances from the paper's colour
constexpr double kWidestStroke = 0.5;       // of a letter's height
constexpr int kTallestPrint = 48;           // in pixels; a pale letter that is taller may be a watermark's
constexpr int kLargestDot = 12;             // in pixels

Colour paper_of(const View &page) {
  std::vector<Colour> samples;
  for (int y = 0; y < page.height; y += static_cast<int>(1 + page.height / kSamplesASide)) {
    for (int x = 0; x < page.width; x += static_cast<int>(1 + page.width / kSamplesASide)) {
      samples.push_back(colour_at(page, x, y));
    }
  }
  std::stable_sort(samples.begin(), samples.end(),
                   [](const Colour &a, const Colour &b) { return a.luma() < b.luma(); });
  return samples[samples.size() * 2 / 3];
}

class Hues {
 public:
  Hues(const View &page, const View &grey) : page_(page), grey_(grey), paper_(paper_of(page)) {}

  void run() const {
    if (paper_.luma() < kDarkestPaper) {
      return;
    }
    const Zones zones(coloured_pixels());
    for (const Zone &zone : zones.all()) {
      if (is_tint(zone)) {
        clear(zone);
      } else if (is_hidden_ink(zone)) {
        darken(zone);
      }
    }
  }

 private:
  [[nodiscard]] bool is_coloured(int x, int y) const {
    const Colour colour = colour_at(page_, x, y);
    const Colour step = colour - paper_;
    return step.brightest() - step.darkest() >= kLeastHue &&
           colour.brightest() >= kDarkestTint * paper_.brightest();
  }

  [[nodiscard]] bool has_coloured_sample(const Rect &block) const {
    for (int y = block.top; y < block.bottom; y += kSampleStep) {
      for (int x = block.left + y % kSampleStep; x < block.right; x += kSampleStep + 1) {
        if (is_coloured(x, y)) {
          return true;
        }
      }
    }
    return false;
  }

  [[nodiscard]] Bitmap coloured_pixels() const {
    Bitmap bits = Bitmap::white(page_.width, page_.height);
    const Rect all = bounds_of(page_);
    for (int top = 0; top < all.bottom; top += kBlock) {
      for (int left = 0; left < all.right; left += kBlock) {
        const Rect block = Rect{left, top, left + kBlock, top + kBlock}.within(all);
        if (!has_coloured_sample(block.grown(kSampleStep, kSampleStep).within(all))) {
          continue;
        }
        for (int y = block.top; y < block.bottom; ++y) {
          for (int x = block.left; x < block.right; ++x) {
            bits.row(y)[x / 64] |= (is_coloured(x, y) ? uint64_t{1} : 0) << (x % 64);
          }
        }
      }
    }
    return bits;
  }

  [[nodiscard]] bool is_print(int x, int y) const {
    return x < page_.width && colour_at(page_, x, y).brightest() < kLightestPrint * paper_.brightest();
  }

  [[nodiscard]] double ends_at_print(const Zone &zone) const {
    const auto ends = std::count_if(zone.runs.begin(), zone.runs.end(), [&](const Run &run) {
      return is_print(run.right, run.y) || is_print(run.right + 1, run.y);
    });
    return static_cast<double>(ends) / static_cast<double>(zone.runs.size());
  }

  [[nodiscard]] bool is_tint(const Zone &zone) const {
    if (zone.mean_run() < kNarrowestTint || zone.box.height() < kLowestTint) {
      return false;
    }
    const Colour step = strongest(zone) - paper_;
    return 3 * (step.brightest() - step.darkest()) >= 4 * kLeastHue && !has_own_darkness(zone) &&
           ends_at_print(zone) >= kLeastEndsAtPrint;
  }

  // Whether it is dark enough to be print itself, as a red heading beside black text is.
  [[nodiscard]] bool has_own_darkness(const Zone &zone) const {
    return strongest(zone).luma() < kLightestPrint * paper_.luma();
  }

  // The usual colour in the middle of its runs, on the strong side.
  [[nodiscard]] Colour strongest(const Zone &zone) const {
    std::vector<Colour> colours;
    for (size_t i = 0; i < zone.runs.size(); i += 1 + zone.runs.size() / kSamplesASide) {
      colours.push_back(colour_at(page_, (zone.runs[i].left + zone.runs[i].right) / 2, zone.runs[i].y));
    }
    std::stable_sort(colours.begin(), colours.end(), [&](const Colour &a, const Colour &b) {
      return a.distance(paper_) < b.distance(paper_);
    });
    return colours[colours.size() * 2 / 3];
  }

  [[nodiscard]] bool is_hidden_ink(const Zone &zone) const {
    const Colour colour = strongest(zone);
    const bool is_thin =
        zone.mean_run() < kWidestStroke * zone.box.height() || zone.box.height() <= kLargestDot;
    const bool is_print_sized = std::max(zone.box.height(), zone.box.width() / 4) <= kTallestPrint;
    return is_thin &&
           (is_print_sized ||
            colour.distance(paper_) >= kHueOverLuma * std::abs(paper_.luma() - colour.luma())) &&
           stands_on_paper(zone) && !is_part_of_rule(zone, colour);
  }

  // Of a rule that is only just coloured, and goes on past both ends of the zone.
  [[nodiscard]] bool is_part_of_rule(const Zone &zone, const Colour &colour) const {
    const auto goes_on = [&](int x, int y) {
      return bounds_of(page_).holds(x, y) &&
             3 * colour_at(page_, x, y).distance(paper_) > 2 * colour.distance(paper_);
    };
    const auto middle = [](const Run &run) { return (run.left + run.right) / 2; };
    const Run &longest =
        *std::max_element(zone.runs.begin(), zone.runs.end(),
                          [](const Run &a, const Run &b) { return a.length() < b.length(); });
    return (goes_on(middle(zone.runs.front()), zone.box.top - kBlur) &&
            goes_on(middle(zone.runs.back()), zone.box.bottom + kBlur - 1)) ||
           (goes_on(zone.box.left - kBlur, longest.y) && goes_on(zone.box.right + kBlur - 1, longest.y));
  }

  // Unlike a blotch in a tint that is only just coloured, or a bit of highlighter between two letters.
  [[nodiscard]] bool stands_on_paper(const Zone &zone) const {
    const int ink = strongest(zone).distance(paper_);
    const auto is_paper = [&](int x, int y) {
      return x >= page_.width || kInkOverPaper * colour_at(page_, x, y).distance(paper_) < ink;
    };
    const auto ends = std::count_if(zone.runs.begin(), zone.runs.end(), [&](const Run &run) {
      return is_paper(run.right, run.y) || is_paper(run.right + 1, run.y) ||
             is_paper(run.right + kBlur, run.y);
    });
    return 2 * ends > std::ssize(zone.runs) && ends_at_print(zone) < kLeastEndsAtPrint;
  }

  // Calls visit(colour, grey) for the zone and its blurred rim, for some pixels more than once.
  template <class Visit>
  void for_each_pixel(const Zone &zone, int rim, const Visit &visit) const {
    for (const Run &run : zone.runs) {
      const Rect near = Rect{run.left, run.y, run.right, run.y + 1}.grown(rim, 1).within(bounds_of(page_));
      for (int y = near.top; y < near.bottom; ++y) {
        for (int x = near.left; x < near.right; ++x) {
          visit(colour_at(page_, x, y), *grey_.at<uint8_t>(x, y));
        }
      }
    }
  }

  // Print shows best in the channel that the tint lets through.
  void clear(const Zone &zone) const {
    const int tint = strongest(zone).brightest();
    const int paper = paper_.luma();
    for_each_pixel(zone, kBlur, [&](const Colour &colour, uint8_t &grey) {
      grey = static_cast<uint8_t>(std::max<int>(grey, std::min(colour.brightest() * paper / tint, paper)));
    });
  }

  void darken(const Zone &zone) const {
    const int full = std::max(strongest(zone).distance(paper_), 2 * kLeastHue);
    const int paper = paper_.luma();
    for_each_pixel(zone, 1, [&](const Colour &colour, uint8_t &grey) {
      grey = static_cast<uint8_t>(std::max(paper - colour.distance(paper_) * paper / full, 0));
    });
  }

  const View &page_;
  const View &grey_;
  Colour paper_;
};

}  // namespace

void separate_colours(const View &page, const View &grey) {
  Hues(page, grey).run();
}

}  // namespace gpuimg::layout
