#include "ocr/layout/display/cutout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "core/affine.hpp"
#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/histogram.hpp"
#include "ocr/layout/ink/zones.hpp"
#include "ocr/layout/line_shapes.hpp"
#include "ocr/layout/scan.hpp"

namespace gpuimg::layout {
namespace {

// In pixels of the band that is resampled. Its letters are about kHeight high.
constexpr int kHeight = 20;
constexpr int kBaseline = 42;
constexpr int kBandHeight = 60;
constexpr int kHighestTop = kBaseline - 38;
constexpr int kLowestFoot = kBaseline + 14;
constexpr int kLowestLetter = 11;
constexpr int kWidestLetters = 200;
constexpr int kOffBaseline = 4;
constexpr int kWidestSpace = 26;
constexpr int kBesideLetter = 10;  // for punctuation
constexpr int kLeastDotPixels = 4;
constexpr int kFirstReach = 72;  // past the chain's ends; it grows while the line goes on
constexpr int kFarthestReach = 1000;

constexpr double kLowestOfSeveralColours = 12;  // letters, in pixels of the page
constexpr double kMostFillOfAFrame = 0.2;
constexpr double kNearlyLevel = 0.05;  // a slope
constexpr int kMostTurns = 3;

// In grey levels.
constexpr int kLeastDepth = 7;  // of a cut, above the ink
constexpr int kEvenInk = 10;
constexpr int kSoftestEdge = 24;      // of letters of several colours, to either side of the cut
constexpr double kInkQuantile = 0.3;  // of what lies below the chain's cut
constexpr double kFirstDepth = 0.55;  // from ink at 0 to ground at 1
constexpr int kCuts = 5;              // each is half as deep as the last
constexpr double kMostGround = 0.07;  // the share of a letter that is flat, and lighter than its ink

// Bilinear, from every second, third or further pixel if the band is that much smaller.
Image resample(const Scan &page, Plane plane, const Affine &to_page, int width) {
  const Rect all = bounds_of(shape_of(page));
  const int step = std::max(static_cast<int>(std::hypot(to_page.xx, to_page.yx)), 1);
  const Rect area = mapped({0, 0, width, kBandHeight}, to_page).grown(step, step).within(all);
  const int columns = static_cast<int>(divide_up(area.width(), step));
  const int rows = static_cast<int>(divide_up(area.height(), step));
  std::vector<uint8_t> greys(static_cast<size_t>(columns) * (rows + 1) + 1);
  for (int y = 0; y < rows; ++y) {
    read_plane(page, plane, area.top + y * step, area.left, step,
               std::span(greys).subspan(static_cast<size_t>(y) * columns, columns));
  }
  constexpr int64_t kOne = 1 << 16;
  const auto fixed = [&](double pixels) { return static_cast<int64_t>(pixels * kOne / step); };
  const int64_t x_step = fixed(to_page.xx);
  const int64_t y_step = fixed(to_page.yx);
  Image band(View::packed(nullptr, SampleType::u8, width, kBandHeight));
  for (int row = 0; row < kBandHeight; ++row) {
    int64_t x = fixed(to_page.x(0.5, row + 0.5) - area.left - 0.5);
    int64_t y = fixed(to_page.y(0.5, row + 0.5) - area.top - 0.5);
    for (uint8_t &out : std::span(band.view().at<uint8_t>(0, row), width)) {
      const int64_t across = std::clamp<int64_t>(x, 0, (columns - 1) * kOne);
      const int64_t down = std::clamp<int64_t>(y, 0, (rows - 1) * kOne);
      const uint8_t *near = &greys[(down >> 16) * columns + (across >> 16)];
      const int right = static_cast<int>(across >> 8 & UINT8_MAX);
      const int upper = 256 * near[0] + right * (near[1] - near[0]);
      const int lower = 256 * near[columns] + right * (near[columns + 1] - near[columns]);
      out = static_cast<uint8_t>((256 * upper + static_cast<int>(down >> 8 & UINT8_MAX) * (lower - upper)) >>
                                 16);
      x += x_step;
      y += y_step;
    }
  }
  return band;
}

struct Mark {
  Rect box;
  std::vector<Run> runs;
  int level = 0;  // of its cut
  bool is_letter = false;
};

// Each mark is cut at the lightest level at which it stands free of the ground.
class Cutter {
 public:
  // The chain lies in `span`, and was found at `level`. Letters `are_whole` if none has parts within another.
  Cutter(Image band, const Rect &span, int level, bool are_whole)
      : band_(std::move(band)), span_(span), are_whole_(are_whole) {
    Histogram inks;
    Histogram grounds;
    for (int y = span.top; y < span.bottom; y += 2) {
      for (const uint8_t grey : std::span(band_.view().at<uint8_t>(span.left, y), span.width())) {
        (grey < level ? inks : grounds).add(grey);
      }
    }
    ink_ = inks.quantile(kInkQuantile);
    contrast_ = grounds.quantile(0.5) - ink_;
  }

  [[nodiscard]] int ink() const { return ink_; }

  [[nodiscard]] std::vector<Mark> marks_of_one_colour() const {
    std::vector<Mark> marks;
    Bitmap taken = Bitmap::white(band_.view().width, kBandHeight);
    auto depth = static_cast<int>(kFirstDepth * contrast_);
    for (int cut = 0; cut < kCuts && depth >= kLeastDepth; ++cut, depth /= 2) {
      if (!add_marks(ink_ + depth, true, taken, marks)) {
        break;
      }
    }
    return in_line(std::move(marks));
  }

  [[nodiscard]] std::vector<Mark> marks_at(int level) const {
    std::vector<Mark> marks;
    Bitmap taken = Bitmap::white(band_.view().width, kBandHeight);
    add_marks(level, false, taken, marks);
    return in_line(std::move(marks));
  }

  // Edges are grey within `softness` of each mark's cut, or all the way to the ink if that is nearer.
  [[nodiscard]] Image draw(const std::vector<Mark> &marks, int softness) const {
    Image picture(band_.view());
    std::fill_n(picture.view().at<uint8_t>(0, 0), picture.view().slice_bytes(), kWhite);
    for (const Mark &mark : marks) {
      const int gain = 256 * (kWhite / 2) / std::clamp(mark.level - ink_, 1, softness);
      for (const Run &run : mark.runs) {
        for (int y = run.y - 1; y <= run.y + 1; ++y) {
          const auto *in = band_.view().at<uint8_t>(0, y);
          auto *out = picture.view().at<uint8_t>(0, y);
          for (int x = run.left - 1; x <= run.right; ++x) {
            out[x] = static_cast<uint8_t>(
                std::clamp<int>(kWhite / 2 + (in[x] - mark.level) * gain / 256, 0, out[x]));
          }
        }
      }
    }
    return picture;
  }

 private:
  // Returns whether some of the ink is still joined to the ground.
  bool add_marks(int level, bool is_of_one_colour, Bitmap &taken, std::vector<Mark> &marks) const {
    const View &band = band_.view();
    const Zones zones(bitmap_of_flags(band, [&](int y, uint8_t *flags) {
      const auto *row = band.at<uint8_t>(0, y);
      std::transform(row, row + band.width, flags,
                     [cut = static_cast<uint8_t>(level)](uint8_t grey) { return grey < cut ? 1 : 0; });
    }));
    const Rect room{2, kHighestTop, bounds_of(band).right - 2, kLowestFoot};
    bool has_more = false;
    for (const Zone &zone : zones.all()) {
      if (zone.pixels < kLeastDotPixels || taken.is_black(zone.runs[0].left, zone.runs[0].y)) {
        continue;
      }
      if (zone.box.height() > 3 * kHeight / 2 && zone.box.width() > 3 * kHeight &&
          static_cast<double>(zone.pixels) < kMostFillOfAFrame * zone.box.area()) {
        continue;
      }
      const bool is_letter = zone.box.height() >= kLowestLetter;
      if (!room.holds(zone.box) || zone.box.width() > kWidestLetters ||
          (is_of_one_colour && is_letter && has_ground(zone, level))) {
        has_more = has_more ||
                   (zone.box.top < kBaseline - kOffBaseline && zone.box.bottom > kBaseline - kLowestLetter);
      } else if (!is_of_one_colour || reaches_ink(zone, level)) {
        marks.push_back({zone.box, {zone.runs.begin(), zone.runs.end()}, level, is_letter});
        for (const Run &run : zone.runs) {
          set_black(taken, run.y, run.left, run.right);
        }
      }
    }
    return has_more;
  }

  [[nodiscard]] bool reaches_ink(const Zone &zone, int level) const {
    return std::any_of(zone.runs.begin(), zone.runs.end(), [&](const Run &run) {
      const auto *row = band_.view().at<uint8_t>(0, run.y);
      return 2 * *std::min_element(row + run.left, row + run.right) < ink_ + level;
    });
  }

  // A patch of the ground that has joined a letter is lighter than the ink, though far from any edge.
  [[nodiscard]] bool has_ground(const Zone &zone, int level) const {
    const int64_t down = 2 * band_.view().y_stride;
    const int pale = ink_ + std::max((level - ink_) / 6, kEvenInk);
    int64_t flat = 0;
    for (const Run &run : zone.runs) {
      const auto *row = band_.view().at<uint8_t>(0, run.y);
      for (int x = run.left + 2; x < run.right - 2; ++x) {
        flat += row[x] > pale && row[x - down] < level && row[x + down] < level ? 1 : 0;
      }
    }
    return static_cast<double>(flat) > kMostGround * static_cast<double>(zone.pixels);
  }

  // The letters that go on from the chain's, and the small marks among them. The holes of outlined letters
  // have the letters' own colour, and are left out.
  [[nodiscard]] std::vector<Mark> in_line(std::vector<Mark> marks) const {
    std::stable_sort(marks.begin(), marks.end(),
                     [](const Mark &a, const Mark &b) { return a.box.left < b.box.left; });
    Rect reach = span_;
    const auto extend = [&](const Mark &mark) {
      if (mark.is_letter && mark.box.bottom >= kBaseline - kOffBaseline &&
          mark.box.top <= kBaseline - kLowestLetter && -reach.x_overlap(mark.box) <= kWidestSpace) {
        reach.include(mark.box);
      }
    };
    std::for_each(marks.begin(), marks.end(), extend);
    std::for_each(marks.rbegin(), marks.rend(), extend);
    reach.top = std::min(reach.top, kBaseline - kHeight) - kHeight / 2;
    reach.right += kBesideLetter;
    std::vector<Rect> letters;
    for (const Mark &mark : marks) {
      if (mark.is_letter && are_whole_) {
        letters.push_back(mark.box);
      }
    }
    std::erase_if(marks, [&](const Mark &mark) {
      const auto surrounds = [&](const Rect &letter) {
        return letter.holds(mark.box.centre_x(), mark.box.top - 1) && letter.bottom > mark.box.bottom;
      };
      return !reach.holds(mark.box.centre_x(), mark.box.top + 1) || mark.box.top >= kBaseline ||
             std::any_of(letters.begin(), letters.end(), surrounds);
    });
    return marks;
  }

  Image band_;
  Rect span_;
  bool are_whole_;
  int ink_ = 0;
  int contrast_ = 0;
};

std::optional<TextLine> line_of(const std::vector<Mark> &marks) {
  Row row;
  int width = 0;
  for (const Mark &mark : marks) {
    row.marks.push_back(mark.box);
    row.letters += mark.is_letter ? 1 : 0;
    width += mark.is_letter ? mark.box.width() : 0;
    row.height += mark.is_letter ? mark.box.height() : 0;
  }
  if (width < 3 * kHeight / 2) {
    return std::nullopt;
  }
  row.height /= row.letters;
  return shape_lines({row}, Warp(0)).lines.front();
}

// Where the band lies in the chain's frame.
class Placement {
 public:
  explicit Placement(const Chain &chain) {
    // The box of a slanted letter is higher than the letter, and reaches below its baseline.
    constexpr double kUsualWidth = 0.4;  // of what touches the box, over the letter's height
    const double cosine = 1 / std::hypot(1.0, chain.slope);
    const double sine = chain.slope * cosine;
    const double height = chain.height / (cosine + kUsualWidth * std::abs(sine));
    const double scale = height / kHeight;
    const double left = chain.letters.front().left;
    const double foot = chain.baseline_at(left) - (chain.height - height / cosine) / 2;
    from_foot_ = {scale * cosine, -scale * sine, left, scale * sine, scale * cosine, foot};
    length_ = static_cast<int>((chain.letters.back().right - left) / cosine / scale);
  }

  [[nodiscard]] int width() const { return before_ + length_ + after_; }
  // Of the chain's letters.
  [[nodiscard]] Rect span() const { return {before_, kBaseline - kHeight, before_ + length_, kBaseline}; }
  [[nodiscard]] Affine to_upright() const {
    return from_foot_ * Affine{.x0 = -static_cast<double>(before_), .y0 = -kBaseline};
  }

  // These return whether the band has changed. The boxes of slanted letters give only a rough baseline.
  bool turn_to(const std::optional<TextLine> &line) {
    if (!line) {
      return false;
    }
    const double angle =
        std::atan2(line->baseline.back() - line->baseline.front(), static_cast<double>(line->width));
    const double drop = line->baseline_at(before_) - kBaseline;
    if (std::abs(drop) + std::abs(angle) * width() < kOffBaseline) {
      return false;
    }
    from_foot_ =
        from_foot_ * Affine{std::cos(angle), -std::sin(angle), 0, std::sin(angle), std::cos(angle), drop};
    return true;
  }

  // If the marks from `left` to `right` come near an end.
  bool widen(int left, int right) {
    const int old_width = width();
    for (const auto &[reach, white] : {std::pair(&before_, left), {&after_, old_width - right}}) {
      *reach *= white < kWidestSpace + kHeight && *reach < kFarthestReach ? 4 : 1;
    }
    return width() > old_width;
  }

 private:
  Affine from_foot_;  // of the first letter
  int length_ = 0;
  int before_ = kFirstReach;
  int after_ = kFirstReach;
};

int64_t letters_in(const std::vector<Mark> &marks, const Rect &span) {
  return std::count_if(marks.begin(), marks.end(),
                       [&](const Mark &mark) { return mark.is_letter && mark.box.meets(span); });
}

}  // namespace

std::vector<Cutout> cut_out(const Scan &page, const Affine &upright_to_page, const Chain &chain,
                            const Cut &cut, const Writing &writing) {
  Placement band(chain);
  std::optional<Cutter> cutter;
  std::vector<Mark> marks;
  int turns = std::abs(chain.slope) > kNearlyLevel ? kMostTurns : 0;
  for (bool goes_on = true; goes_on;) {
    cutter.emplace(resample(page, cut.plane, upright_to_page * band.to_upright(), band.width()), band.span(),
                   cut.level, writing.letters == Writing::Letters::alphabetic);
    marks = cutter->marks_of_one_colour();
    goes_on = 2 * letters_in(marks, band.span()) >= std::ssize(chain.letters) &&
              ((turns-- > 0 && band.turn_to(line_of(marks))) ||
               band.widen(marks.front().box.left, marks.back().box.right));
  }
  const Rect span = band.span();
  std::vector<Cutout> cutouts;
  const auto add = [&](const std::vector<Mark> &kept, int softness) {
    if (std::optional<TextLine> line = line_of(kept)) {
      if (writing.letters == Writing::Letters::square) {
        fit_strip_to_ink(*line);
      } else if (writing.has_signs()) {
        fit_strip_to_signs(*line, writing);
      }
      cutouts.push_back({cutter->draw(kept, softness), std::move(*line), band.to_upright()});
    }
  };
  add(marks, kWhite);
  const auto is_cut_deeper = [&](const Mark &mark) {
    return mark.is_letter && mark.box.meets(span) &&
           2 * (mark.level - cutter->ink()) < cut.level - cutter->ink();
  };
  if (marks.empty() ||
      (chain.height >= kLowestOfSeveralColours && (letters_in(marks, span) != std::ssize(chain.letters) ||
                                                   std::any_of(marks.begin(), marks.end(), is_cut_deeper)))) {
    add(cutter->marks_at(cut.level), kSoftestEdge);
  }
  return cutouts;
}

}  // namespace gpuimg::layout
