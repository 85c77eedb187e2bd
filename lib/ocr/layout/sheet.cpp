#include "ocr/layout/sheet.hpp"

#include <cmath>

#include "core/affine.hpp"
#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/dark_panels.hpp"
#include "ocr/layout/scan.hpp"
#include "ocr/layout/threshold.hpp"
#include "ocr/layout/turning.hpp"

namespace gpuimg::layout {
namespace {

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

void set_grey(Bitmap &page, int x, int y, int grey) {
  for_each_word(page.row(y), x, x + 1, [&](uint64_t &word, uint64_t mask) {
    word = grey <= kWhite / 2 ? word | mask : word & ~mask;
  });
}

void set_grey(Image &page, int x, int y, int grey) {
  *page.view().at<uint8_t>(x, y) = static_cast<uint8_t>(grey);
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

}  // namespace

Sheet::Sheet(const Scan &page) : page_(page) {
  find_ink();
  std::vector<Rect> panels;
  // The second round turns back the light panels within dark ones.
  for (int round = 0; round < 2; ++round) {
    const std::vector<Rect> found = find_dark_panels(ink(), blobs_);
    if (found.empty()) {
      return;
    }
    panels.insert(panels.end(), found.begin(), found.end());
    prepared_.reset();  // light was evened out as if the panels were ink
    for (const Rect &panel : panels) {
      std::visit([&](auto &pixels) { invert_area(pixels, panel); }, own_scan());
    }
    find_ink();
  }
}

void Sheet::erase(const std::vector<Rect> &runs) {
  if (runs.empty()) {
    return;
  }
  for (const Rect &run : runs) {
    std::visit([&](auto &pixels) { erase_run(pixels, run); }, own_scan());
    if (ink_) {
      erase_run(*ink_, run);
    }
  }
  blobs_ = find_blobs(ink());
}

void Sheet::turn(int quarter_turns) {
  if (quarter_turns % 4 != 0) {
    const Turn turn = quarter_turn(shape_of(scan()), quarter_turns);
    replace(std::visit([&](const auto &pixels) { return Scan(turned(pixels, turn)); }, scan()), turn.to_old);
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

void Sheet::shrink(const Rect &from, const Rect &to) {
  std::visit([&](auto &pixels) { shrink_area(pixels, from, to); }, own_scan());
}

Scan &Sheet::own_scan() {
  if (prepared_) {
    return *prepared_;
  }
  if (const auto *grey = std::get_if<Image>(&page_)) {
    Image copy(grey->view());
    copy_samples(grey->view(), copy.view());
    return prepared_.emplace(std::move(copy));
  }
  return prepared_.emplace(std::get<Bitmap>(page_));
}

void Sheet::replace(Scan scan, const Affine &to_old) {
  to_input_ = to_input_ * to_old;
  prepared_ = std::move(scan);
  find_ink();
}

void Sheet::find_ink() {
  if (const auto *grey = std::get_if<Image>(&scan())) {
    Thresholded result = threshold(grey->view());
    ink_ = std::move(result.ink);
    if (result.evened) {
      prepared_ = std::move(*result.evened);
    }
  }
  blobs_ = find_blobs(ink());
}

}  // namespace gpuimg::layout
