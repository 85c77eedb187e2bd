#include "ocr/layout/sheet.hpp"

#include <cmath>
#include <span>

#include "core/affine.hpp"
#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/histogram.hpp"
#include "ocr/layout/ink/dark_panels.hpp"
#include "ocr/layout/ink/screens.hpp"
#include "ocr/layout/ink/speckle.hpp"
#include "ocr/layout/ink/threshold.hpp"
#include "ocr/layout/rect_grid.hpp"
#include "ocr/layout/scan.hpp"
#include "ocr/layout/turning.hpp"

namespace gpuimg::layout {
namespace {

constexpr double kPaperQuantile = 0.9;  // of a page's greys

void invert_area(Bitmap &page, const Rect &area) {
  for (int y = area.top; y < area.bottom; ++y) {
    for_each_word(page.row(y), area.left, area.right, [](uint64_t &word, uint64_t mask) { word ^= mask; });
  }
}

void invert_area(Image &page, const Rect &area) {
  for (int y = area.top; y < area.bottom; ++y) {
    auto *row = page.view().at<uint8_t>(area.left, y);
    std::transform(row, row + area.width(), row, [](uint8_t grey) { return kWhite - grey; });
  }
}

double median_grey(const Image &page, std::span<const Rect> rows) {
  constexpr int kStep = 3;
  Histogram greys;
  for (const Rect &row : rows) {
    for (int x = row.left; x < row.right; x += kStep) {
      greys.add(grey_at(page, x, row.top));
    }
  }
  return greys.quantile(0.5);
}

// A dark grey panel is still darker than the paper when it is inverted, and the threshold would cut through
// its grain. This makes it as light as the paper above it.
void lighten_panel(Image &page, std::span<const Rect> rows) {
  constexpr int kPastEdge = 4;  // pixels
  constexpr double kMostGain = 2;
  const Rect above = rows.front().moved(0, -kPastEdge);
  if (above.top < 0) {
    return;
  }
  const double gain =
      std::clamp(median_grey(page, {&above, 1}) / (median_grey(page, rows) + 1), 1.0, kMostGain);
  for (const Rect &row : rows) {
    auto *greys = page.view().at<uint8_t>(row.left, row.top);
    std::transform(greys, greys + row.width(), greys, [by = static_cast<int>(256 * gain)](uint8_t grey) {
      return static_cast<uint8_t>(std::min<int>(by * grey >> 8, kWhite));
    });
  }
}

void erase_run(Bitmap &page, const Rect &run) {
  for_each_word(page.row(run.top), run.left, run.right, [](uint64_t &word, uint64_t mask) { word &= ~mask; });
}

// With the lightest grey above and below, and over the run's blurred edges too.
void erase_run(Image &page, const Rect &run) {
  constexpr int kReach = 6;
  const View &view = page.view();
  const Rect all{0, 0, static_cast<int>(view.width), static_cast<int>(view.height)};
  const Rect near = run.grown(0, kReach).within(all);
  const Rect blurred = run.grown(0, 1).within(all);
  for (int x = run.left; x < run.right; ++x) {
    uint8_t paper = 0;
    for (int y = near.top; y < near.bottom; ++y) {
      paper = std::max(paper, grey_at(page, x, y));
    }
    for (int y = blurred.top; y < blurred.bottom; ++y) {
      *view.at<uint8_t>(x, y) = paper;
    }
  }
}

void erase_rule(Bitmap &page, const Rect &run, int /*reach*/) {
  erase_run(page, run);
}

// With the lightest grey that lies diagonally off each stretch of it, and so on no rule.
void erase_rule(Image &page, const Rect &run, int reach) {
  constexpr int kStretch = 16;
  const Rect all = bounds_of(page.view());
  for (int left = run.left; left < run.right; left += kStretch) {
    const Rect part{left, run.top, std::min(left + kStretch, run.right), run.bottom};
    const Rect near = part.grown(reach, reach).within(all);
    const uint8_t paper =
        std::max({grey_at(page, near.left, near.top), grey_at(page, near.right - 1, near.top),
                  grey_at(page, near.left, near.bottom - 1), grey_at(page, near.right - 1, near.bottom - 1)});
    std::fill_n(page.view().at<uint8_t>(left, run.top), part.width(), paper);
  }
}

template <class Page>
void shrink_area(Page &page, const Rect &from, const Rect &to) {
  std::vector<std::pair<int64_t, int64_t>> sums(static_cast<size_t>(to.area()));  // of greys, and their count
  uint8_t paper = 0;
  for (int y = from.top; y < from.bottom; ++y) {
    const int64_t row = int64_t{y - from.top} * to.height() / from.height();
    for (int x = from.left; x < from.right; ++x) {
      auto &[sum, count] = sums[row * to.width() + int64_t{x - from.left} * to.width() / from.width()];
      sum += grey_at(page, x, y);
      ++count;
      paper = std::max(paper, grey_at(page, x, y));
    }
  }
  for (int y = from.top; y < from.bottom; ++y) {
    for (int x = from.left; x < from.right; ++x) {
      set_grey(page, x, y, paper);
    }
  }
  auto next = sums.begin();
  for (int y = to.top; y < to.bottom; ++y) {
    for (int x = to.left; x < to.right; ++x, ++next) {
      set_grey(page, x, y, static_cast<int>(next->first / next->second));
    }
  }
}

template <class Page>
Scan with_margin(const Page &page, const Rect &all, int margin) {
  Image larger(View::packed(nullptr, SampleType::u8, all.right + 2 * margin, all.bottom + 2 * margin));
  Histogram greys;
  for (int y = 0; y < all.bottom; ++y) {
    for (int x = 0; x < all.right; ++x) {
      greys.add(grey_at(page, x, y));
    }
  }
  std::fill_n(larger.view().at<uint8_t>(0, 0), larger.view().slice_bytes(),
              static_cast<uint8_t>(greys.quantile(kPaperQuantile)));
  for (int y = 0; y < all.bottom; ++y) {
    for (int x = 0; x < all.right; ++x) {
      set_grey(larger, margin + x, margin + y, grey_at(page, x, y));
    }
  }
  return larger;
}

// Unlike a photo or noise, whose small blobs are texture.
bool is_mostly_paper(const View &page) {
  constexpr int kStep = 7;       // pixels from sample to sample
  constexpr double kTint = 0.9;  // of the paper's grey; what is lighter counts as paper
  constexpr double kLeastShare = 0.5;
  Histogram greys;
  for (int y = 0; y < page.height; y += kStep) {
    for (int x = y / kStep % kStep; x < page.width; x += kStep) {
      greys.add(*page.at<uint8_t>(x, y));
    }
  }
  return greys.quantile(1 - kLeastShare) >= kTint * greys.quantile(kPaperQuantile);
}

}  // namespace

Sheet::Sheet(const Scan &page, int quarter_turns) : page_(&page), first_turns_(quarter_turns) {
  start_from_page();
  find_ink();
  invert_dark_panels();
  if (const Screens screens = find_screens(ink(), blobs_); !screens.cells.empty()) {
    remove_screens(screens, own_scan());
    find_ink();
  }
  mend_small_print();
}

// Strokes under a pixel wide are pale, and fall to pieces at the usual cut. They still do if the scan is
// blurred, or was enlarged afterwards.
void Sheet::mend_small_print() {
  constexpr int64_t kLeastLetters = 5;
  constexpr int64_t kLeastPiecesALetter = 2;
  constexpr int64_t kPiecesOfBlurredLetter = 4;
  constexpr double kMostLetters = 0.75;  // the share that must be small
  constexpr double kSmallLetters = 8;    // pixels
  constexpr double kMostPixels = 8e6;
  constexpr double kEnlargement = 1.5;
  const auto letters = std::count_if(blobs_.begin(), blobs_.end(), [](const Blob &blob) {
    return blob.has_strokes() && !blob.is_amid_specks;
  });
  if (!ink_ || letters < kLeastLetters || std::ssize(blobs_) < kLeastPiecesALetter * letters) {
    return;
  }
  const View &grey = std::get<Image>(scan()).view();
  if (typical_height(blobs_, kMostLetters) <= kSmallLetters && bounds_of(ink()).area() <= kMostPixels) {
    if (is_mostly_paper(grey)) {
      print_ = Print::small;
      const Turn turn = stretch(grey, kEnlargement, kEnlargement);
      replace(stretched(scan(), turn), turn.to_old);
    }
  } else if (std::ssize(blobs_) >= kPiecesOfBlurredLetter * letters && is_mostly_paper(grey)) {
    try_lighter_cut();
  }
}

// Pale strokes grow much at the cut for small print, and join. Grain grows too, but into more pieces.
void Sheet::try_lighter_cut() {
  constexpr double kLeastGrowth = 1.3;  // sharp print has 1.05 to 1.2
  constexpr double kMostPieces = 0.75;
  const View &grey = std::get<Image>(scan()).view();
  // The middle quarter of the marks tells the growth. Blobs are in the order of their tops.
  const Rect band{0, blobs_[3 * blobs_.size() / 8].box.top, bounds_of(grey).right,
                  blobs_[5 * blobs_.size() / 8].box.bottom};
  View part = grey;
  part.offset += band.top * part.y_stride;
  part.height = band.height();
  if (count_black(ink_of(part, Print::small), bounds_of(part)) < kLeastGrowth * count_black(ink(), band)) {
    return;
  }
  Bitmap lighter = ink_of(grey, Print::small);
  std::vector<Blob> blobs = find_blobs(lighter);
  if (static_cast<double>(blobs.size()) <= kMostPieces * static_cast<double>(blobs_.size())) {
    print_ = Print::small;
    ink_ = std::move(lighter);
    blobs_ = std::move(blobs);
    mark_speckle(ink(), blobs_);
  }
}

int64_t Sheet::own_bytes() const {
  return (prepared_ ? bytes_of(*prepared_) : 0) +
         (ink_ ? std::ssize(ink_->words) * int64_t{sizeof(uint64_t)} : 0) +
         std::ssize(blobs_) * int64_t{sizeof(Blob)};
}

void Sheet::start_from_page() {
  // A fax has 204 dots to the inch across and 98 down.
  constexpr double kLeastStretch = 1.25;
  constexpr double kMostStretch = 4.5;  // beyond it the resolution is taken to be wrong
  prepared_.reset();
  to_input_ = {};
  const View shape = shape_of(*page_);
  const auto [coarse, fine] = std::minmax(shape.x_dpi, shape.y_dpi);
  if (coarse > 0 && fine >= kLeastStretch * coarse && fine <= kMostStretch * coarse) {
    const Turn turn = stretch(shape, fine / shape.x_dpi, fine / shape.y_dpi);
    prepared_ = stretched(*page_, turn);
    to_input_ = turn.to_old;
  }
  turn_pixels(first_turns_);
}

void Sheet::invert_dark_panels() {
  std::vector<DarkPanel> panels;
  // The second round turns back the light panels within dark ones.
  for (int round = 0; round < 2; ++round) {
    const std::vector<DarkPanel> found = find_dark_panels(ink(), blobs_);
    if (found.empty()) {
      return;
    }
    panels.insert(panels.end(), found.begin(), found.end());
    start_from_page();  // light was evened out as if the panels were ink
    for (const DarkPanel &panel : panels) {
      for (const Rect &part : panel) {
        std::visit([&](auto &pixels) { invert_area(pixels, part); }, own_scan());
      }
      if (auto *grey = std::get_if<Image>(&own_scan()); grey != nullptr && round == 0) {
        lighten_panel(*grey, panel);
      }
    }
    find_ink();
  }
}

void Sheet::erase_rules(const std::vector<Rect> &runs, int thickness) {
  if (runs.empty()) {
    return;
  }
  for (const Rect &run : runs) {
    std::visit([&](auto &pixels) { erase_rule(pixels, run, thickness + 1); }, own_scan());
    if (ink_) {
      erase_run(*ink_, run);
    }
  }
  find_marks();
  drop_ends_of(runs);
}

void Sheet::erase_underlines(const std::vector<Rect> &runs) {
  if (runs.empty()) {
    return;
  }
  for (const Rect &run : runs) {
    std::visit([&](auto &pixels) { erase_run(pixels, run); }, own_scan());
    if (ink_) {
      erase_run(*ink_, run);
    }
  }
  find_marks();
  drop_ends_of(runs);
}

// What is left of a ragged rule would pass for a dash.
void Sheet::drop_ends_of(const std::vector<Rect> &runs) {
  constexpr int kThickest = 3;  // pixels
  constexpr int kWidestBreak = 4;
  const RectGrid grid(runs, [](const Rect &run) { return run; });
  std::erase_if(blobs_, [&](const Blob &blob) {
    bool is_end = false;
    if (blob.box.height() <= kThickest && blob.box.width() >= 2 * blob.box.height()) {
      grid.for_each(blob.box.grown(kWidestBreak, 1),
                    [&](int i) { is_end = is_end || runs[i].width() > 2 * blob.box.width(); });
    }
    return is_end;
  });
}

void Sheet::turn_pixels(int quarter_turns) {
  if (quarter_turns % 4 != 0) {
    const Turn turn = quarter_turn(shape_of(scan()), quarter_turns);
    prepared_ = std::visit([&](const auto &pixels) { return Scan(turned(pixels, turn)); }, scan());
    to_input_ = to_input_ * turn.to_old;
  }
}

void Sheet::turn(int quarter_turns) {
  if (quarter_turns % 4 != 0) {
    if (ink_) {
      ink_ = turned(*ink_, quarter_turn(shape_of(scan()), quarter_turns));
    }
    turn_pixels(quarter_turns);
    find_marks();
  }
}

bool Sheet::level(double slope) {
  constexpr double kMostGrowth = 4;
  const Turn turn = levelling_turn(shape_of(scan()), slope);
  if (static_cast<double>(turn.width * turn.height) > kMostGrowth * bounds_of(ink()).area()) {
    return false;
  }
  replace(resampled(scan(), ink(), turn), turn.to_old);
  return true;
}

void Sheet::add_margin() {
  constexpr int kMargin = 4;  // pixels
  const Rect all = bounds_of(ink());
  if (count_black(ink(), all) == count_black(ink(), all.grown(-1, -1))) {
    return;
  }
  std::visit([&](const auto &pixels) { prepared_ = with_margin(pixels, all, kMargin); }, scan());
  to_input_ = to_input_ * Affine{.x0 = -kMargin, .y0 = -kMargin};
  find_ink();
}

void Sheet::shrink(const Rect &from, const Rect &to) {
  std::visit([&](auto &pixels) { shrink_area(pixels, from, to); }, own_scan());
}

Scan &Sheet::own_scan() {
  if (prepared_) {
    return *prepared_;
  }
  if (const auto *grey = std::get_if<Image>(page_)) {
    Image copy(grey->view());
    copy_samples(grey->view(), copy.view());
    return prepared_.emplace(std::move(copy));
  }
  return prepared_.emplace(std::get<Bitmap>(*page_));
}

void Sheet::replace(Scan scan, const Affine &to_old) {
  to_input_ = to_input_ * to_old;
  prepared_ = std::move(scan);
  find_ink();
}

void Sheet::find_marks() {
  blobs_ = find_blobs(ink());
  mark_speckle(ink(), blobs_);
}

void Sheet::find_ink() {
  if (const auto *grey = std::get_if<Image>(&scan())) {
    Thresholded result = threshold(grey->view(), print_);
    ink_ = std::move(result.ink);
    if (result.evened) {
      prepared_ = std::move(*result.evened);
    }
  }
  find_marks();
}

}  // namespace gpuimg::layout
