// Areas whose hue differs from the paper's are either tints over the print, or ink that luma hardly shows.
#include <array>
#include <utility>
#include <vector>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/ink/colour.hpp"
#include "ocr/layout/ink/dark_on_light.hpp"
#include "ocr/layout/ink/zones.hpp"
#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kDarkestPaper = 128;  // in grey levels
constexpr size_t kSampledRuns = 48;
constexpr double kLightestPrint = 0.5;  // a share of the paper's brightness

// In pixels. The coloured fringes of screen fonts are narrower and lower than a tint.
constexpr int kNarrowestTint = 4;
constexpr int kLowestTint = 10;
constexpr int kLargestBit = 32;
constexpr int kBlur = 2;

constexpr double kLeastEndsAtPrint = 0.04;  // a share of a tint's runs
constexpr double kHueOverLuma = 2.5;        // for yellow on white it is 4 to 9, and for red 1.4
// Shares of the paper's luma. Dark ink shows well as it is, and darkening would only blotch it.
constexpr double kDarkInk = 0.45;
constexpr double kPaleInk = 0.7;
constexpr int kInkOverPaper = 3;       // in distances from the paper's colour
constexpr double kWidestStroke = 0.5;  // of a letter's height
constexpr int kTallestPrint = 48;      // in pixels; a pale letter that is taller may be a watermark's
constexpr int kLargestDot = 12;        // in pixels

class Hues {
 public:
  Hues(const View &page, const Colour &paper, const View &grey) : page_(page), grey_(grey), paper_(paper) {}

  void run(const Bitmap &coloured) const {
    if (paper_.luma() < kDarkestPaper) {
      return;
    }
    const Zones zones(coloured);
    std::vector<Rect> tints;
    std::vector<const Zone *> bits;
    for (const Zone &zone : zones.all()) {
      const Colour colour = strongest(zone);
      if (!is_tint(zone, colour)) {
        darken_if_ink(zone, colour);
      } else if (std::max(zone.box.width(), zone.box.height()) <= kLargestBit) {
        bits.push_back(&zone);
      } else {
        clear(zone, colour);
        tints.push_back(zone.box);
      }
    }
    // Letters cut bits out of a tint, but also out of a photo that they are written on.
    const RectGrid grid(tints, [](const Rect &box) { return box.grown(kLargestBit, kLargestBit / 2.0); });
    for (const Zone *bit : bits) {
      if (grid.meets(bit->box)) {
        clear(*bit, strongest(*bit));
      }
    }
  }

 private:
  [[nodiscard]] bool is_print(int x, int y) const {
    return x < page_.width && colour_at(page_, x, y).brightest() < kLightestPrint * paper_.brightest();
  }

  [[nodiscard]] double ends_at_print(const Zone &zone) const {
    const auto ends = std::count_if(zone.runs.begin(), zone.runs.end(), [&](const Run &run) {
      return is_print(run.right, run.y) || is_print(run.right + 1, run.y);
    });
    return static_cast<double>(ends) / static_cast<double>(zone.runs.size());
  }

  [[nodiscard]] bool is_tint(const Zone &zone, const Colour &colour) const {
    if (zone.mean_run() < kNarrowestTint || zone.box.height() < kLowestTint) {
      return false;
    }
    const Colour step = colour - paper_;
    return 3 * (step.brightest() - step.darkest()) >= 4 * kLeastHue && !has_own_darkness(colour) &&
           ends_at_print(zone) >= kLeastEndsAtPrint && !is_patch_of_photo(zone, colour);
  }

  // Past the end of a tint's run comes paper, print, or more of the tint. In a photo, other colours come.
  [[nodiscard]] bool is_patch_of_photo(const Zone &zone, const Colour &own) const {
    constexpr int kPast = 4 * kBlur;
    constexpr double kDarkestGround = 0.82;  // a share of the paper's luma
    const auto is_other = [&](int x, int y) {
      return x < page_.width && !is_print(x, y) &&
             colour_at(page_, x, y).luma() < kDarkestGround * paper_.luma() &&
             3 * colour_at(page_, x, y).distance(own) > kLeastHue;
    };
    constexpr int kRare = 6;  // in a tint, fewer than one end in so many
    int balance = 0;
    for (size_t i = 0; i < zone.runs.size(); i += 1 + zone.runs.size() / kSampledRuns) {
      const Run &run = zone.runs[i];
      int x = run.right + kBlur;
      while (x < run.right + kPast && is_other(x, run.y)) {
        ++x;
      }
      balance += x == run.right + kPast ? kRare - 1 : -1;
    }
    return balance > 0;
  }

  // Whether it is dark enough to be print itself, as a red heading beside black text is.
  [[nodiscard]] bool has_own_darkness(const Colour &colour) const {
    return colour.luma() < kLightestPrint * paper_.luma();
  }

  // The usual colour in the middle of its runs, on the strong side.
  [[nodiscard]] Colour strongest(const Zone &zone) const {
    const auto middle = [&](size_t i) {
      return colour_at(page_, (zone.runs[i].left + zone.runs[i].right) / 2, zone.runs[i].y);
    };
    std::array<std::pair<int, size_t>, kSampledRuns> samples;  // their distances from the paper, and runs
    auto *end = samples.data();
    for (size_t i = 0; i < zone.runs.size(); i += 1 + zone.runs.size() / kSampledRuns) {
      *end++ = {middle(i).distance(paper_), i};
    }
    auto *usual = samples.data() + (end - samples.data()) * 2 / 3;
    std::nth_element(samples.data(), usual, end);
    return middle(usual->second);
  }

  [[nodiscard]] bool is_hidden_ink(const Zone &zone, const Colour &colour) const {
    const bool is_thin =
        zone.mean_run() < kWidestStroke * zone.box.height() || zone.box.height() <= kLargestDot;
    const bool is_print_sized = std::max(zone.box.height(), zone.box.width() / 4) <= kTallestPrint;
    return is_thin &&
           (is_print_sized ||
            colour.distance(paper_) >= kHueOverLuma * std::abs(paper_.luma() - colour.luma())) &&
           stands_on_paper(zone, colour) && !is_part_of_rule(zone, colour) && !is_fringe(zone, colour);
  }

  // A screen font's strokes are reddish on one side and bluish on the other, and darker between.
  [[nodiscard]] bool is_fringe(const Zone &zone, const Colour &colour) const {
    const auto warmth = [&](int x, int y) {
      const Colour step = colour_at(page_, x, y) - paper_;
      return step.red - step.blue;
    };
    const auto count = std::count_if(zone.runs.begin(), zone.runs.end(), [&](const Run &run) {
      const int before = std::max(run.left - 1, 0);
      const int after = std::min(run.right, bounds_of(page_).right - 1);
      const bool has_both_hues =
          warmth(run.left, run.y) > kLeastHue / 2 && warmth(run.right - 1, run.y) < -kLeastHue / 2;
      return has_both_hues || std::min(colour_at(page_, before, run.y).luma(),
                                       colour_at(page_, after, run.y).luma()) < colour.luma() - kLeastHue / 2;
    });
    return zone.mean_run() < kNarrowestTint && 3 * count >= std::ssize(zone.runs);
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
  [[nodiscard]] bool stands_on_paper(const Zone &zone, const Colour &colour) const {
    const int ink = colour.distance(paper_);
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
  void clear(const Zone &zone, const Colour &own) const {
    const int tint = own.brightest();
    const int paper = paper_.luma();
    for_each_pixel(zone, kBlur, [&](const Colour &colour, uint8_t &grey) {
      grey = static_cast<uint8_t>(std::max<int>(grey, std::min(colour.brightest() * paper / tint, paper)));
    });
  }

  void darken_if_ink(const Zone &zone, const Colour &own) const {
    const int paper = paper_.luma();
    const double paleness = (own.luma() - kDarkInk * paper) / ((kPaleInk - kDarkInk) * paper);
    if (paleness <= 0 || !is_hidden_ink(zone, own)) {
      return;
    }
    const auto weight = static_cast<int>(256 * std::min(paleness, 1.0));
    const int full = std::max(own.distance(paper_), 2 * kLeastHue);
    for_each_pixel(zone, 1, [&](const Colour &colour, uint8_t &grey) {
      const int dark = std::max(paper - colour.distance(paper_) * paper / full, 0);
      grey = static_cast<uint8_t>((weight * dark + (256 - weight) * colour.luma()) >> 8);
    });
  }

  const View &page_;
  const View &grey_;
  Colour paper_;
};

}  // namespace

void separate_colours(const View &page, const ColourSurvey &survey, const View &grey) {
  Hues(page, survey.paper, grey).run(survey.coloured);
}

}  // namespace gpuimg::layout
