#include "ocr/layout/patches.hpp"

#include <array>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/histogram.hpp"
#include "ocr/layout/ink/zones.hpp"
#include "ocr/layout/line_shapes.hpp"
#include "ocr/layout/scan.hpp"

namespace gpuimg::layout {
namespace {

// In pixels.
constexpr int kShelfWidth = 1024;
constexpr int kBlur = 2;  // from a mark to clean paper

constexpr double kEvenGap = 0.3;  // between respaced marks, in x-heights

// Of the dash after a line, in heights of its strip.
constexpr double kRoomForDash = 0.7;
constexpr double kDashStart = 0.3;
constexpr double kDashEnd = 0.55;
constexpr double kDashRise = 0.2;
constexpr double kDashThickness = 0.055;

// Shares of the pixels around the marks that are darker.
constexpr double kInkQuantile = 0.05;
constexpr double kPaperQuantile = 0.75;

// With all that the strip's outer samples cover.
Rect area_of(const TextLine &line) {
  const auto [highest, lowest] = std::minmax_element(line.baseline.begin(), line.baseline.end());
  const Rect strip{static_cast<int>(line.left), static_cast<int>(*highest - line.above),
                   static_cast<int>(line.left + line.width), static_cast<int>(*lowest + line.below)};
  return strip.grown(kBlur + line.x_height / 4, kBlur + 1);
}

// The columns to copy for a mark, and how far they move to the right.
struct Move {
  Rect from;
  int shift = 0;
};

std::vector<Move> moves_of(const Leftover &leftover) {
  const auto gap = static_cast<int>(std::ceil(kEvenGap * leftover.line.x_height));
  std::vector<Move> moves;
  int reached = rect_of(leftover.line.marks.front()).right;
  for (const Box &box : leftover.line.marks) {
    const Rect mark = rect_of(box);
    Move move{mark.grown(kBlur, kBlur), moves.empty() ? 0 : moves.back().shift};
    if (leftover.lens == Lens::respaced && mark.left >= reached) {
      move.shift += gap - (mark.left - reached);
      move.from.left = std::max(move.from.left, (reached + mark.left + 1) / 2);
      moves.back().from.right = std::min(moves.back().from.right, (reached + mark.left + 1) / 2);
    }
    reached = std::max(reached, mark.right);
    moves.push_back(move);
  }
  return moves;
}

TextLine line_as_drawn(const Leftover &leftover) {
  TextLine line = leftover.line;
  if (leftover.lens == Lens::dashed) {
    set_ends(line, line.left, line.left + line.width + std::lround(kRoomForDash * (line.above + line.below)));
  }
  line.width += leftover.lens == Lens::widened ? line.width : moves_of(leftover).back().shift;
  return line;
}

// Counts the greys that it copies.
template <class Page>
Histogram copy_marks(const Page &page, const Rect &all, const Leftover &leftover, const View &patch) {
  const Rect area = area_of(line_as_drawn(leftover));
  const int flip = leftover.lens == Lens::light ? kWhite : 0;
  // The map is a quarter turn, so a step along the line is one along a row or a column of the sheet.
  const auto x_step = static_cast<int>(std::lround(leftover.to_sheet.xx));
  const auto y_step = static_cast<int>(std::lround(leftover.to_sheet.yx));
  Histogram greys;
  for (const Move &move : moves_of(leftover)) {
    const Rect near = move.from.within(area.moved(-move.shift, 0));
    for (int y = near.top; y < near.bottom && near.width() > 0; ++y) {
      auto from_x = static_cast<int>(std::floor(leftover.to_sheet.x(near.left + 0.5, y + 0.5)));
      auto from_y = static_cast<int>(std::floor(leftover.to_sheet.y(near.left + 0.5, y + 0.5)));
      auto *drawn = patch.at<uint8_t>(near.left + move.shift - area.left, y - area.top);
      for (const uint8_t *end = drawn + near.width(); drawn != end;
           ++drawn, from_x += x_step, from_y += y_step) {
        const auto ink = static_cast<uint8_t>(flip ^ grey_at(page, std::clamp(from_x, 0, all.right - 1),
                                                             std::clamp(from_y, 0, all.bottom - 1)));
        *drawn = std::min(*drawn, ink);
        greys.add(ink);
      }
    }
  }
  return greys;
}

// Around outlined letters, the corners of their boxes may show the picture behind.
void clear_beyond_marks(const Leftover &leftover, const View &patch) {
  const Rect area = area_of(leftover.line);
  Bitmap marked = Bitmap::white(patch.width, patch.height);
  for (const Box &mark : leftover.line.marks) {
    const Rect box = rect_of(mark).grown(1, 1).within(area).moved(-area.left, -area.top);
    for (int y = box.top; y < box.bottom; ++y) {
      set_black(marked, y, box.left, box.right);
    }
  }
  const Zones zones(bitmap_of_flags(patch, [&](int y, uint8_t *flags) {
    const auto *row = patch.at<uint8_t>(0, y);
    std::transform(row, row + patch.width, flags, [](uint8_t grey) { return grey < kWhite / 2 ? 1 : 0; });
  }));
  for (const Zone &zone : zones.all()) {
    const bool is_mark = std::all_of(zone.runs.begin(), zone.runs.end(), [&](const Run &run) {
      return marked.is_black(run.left, run.y) && marked.is_black(run.right - 1, run.y);
    });
    for (const Run &run : is_mark ? std::span<const Run>() : zone.runs) {
      const int left = std::max(run.left - 1, 0);
      std::fill_n(patch.at<uint8_t>(left, run.y), std::min<int64_t>(run.right + 1, patch.width) - left,
                  kWhite);
    }
  }
}

// Doubles the width of all that lies to the right of column `left`.
void widen(int64_t left, const View &patch) {
  for (int y = 0; y < patch.height; ++y) {
    auto *row = patch.at<uint8_t>(left, y);
    for (int64_t x = patch.width - left - 1; x > 0; --x) {
      row[x] = static_cast<uint8_t>((row[x / 2] + row[(x - 1) / 2]) / 2);
    }
  }
}

void draw_dash(const Leftover &leftover, const View &patch) {
  const TextLine &line = leftover.line;
  const Rect area = area_of(line_as_drawn(leftover));
  const auto part = [&](double share) {
    return static_cast<int>(std::lround(share * (line.above + line.below)));
  };
  const auto end = static_cast<int>(line.left + line.width);
  const int bottom = static_cast<int>(line.baseline.back()) - part(kDashRise);
  const Rect dash =
      Rect{end + part(kDashStart), bottom - std::max(part(kDashThickness), 1), end + part(kDashEnd), bottom}
          .within(area)
          .moved(-area.left, -area.top);
  for (int y = dash.top; y < dash.bottom && dash.width() > 0; ++y) {
    std::fill_n(patch.at<uint8_t>(dash.left, y), dash.width(), 0);
  }
}

void draw_patch(const Scan &sheet, const Leftover &leftover, const View &patch) {
  const Scan &source = leftover.redrawn ? *leftover.redrawn : sheet;
  const Rect all = bounds_of(shape_of(source));
  const Histogram greys =
      std::visit([&](const auto &page) { return copy_marks(page, all, leftover, patch); }, source);
  const int ink = greys.quantile(kInkQuantile);
  const int range = std::max(greys.quantile(kPaperQuantile) - ink, 1);
  std::array<uint8_t, kWhite + 1> stretched{};
  for (int grey = 0; grey <= kWhite; ++grey) {
    stretched[grey] = static_cast<uint8_t>(std::clamp<int>((grey - ink) * kWhite / range, 0, kWhite));
  }
  for (int y = 0; y < patch.height && range < kWhite; ++y) {
    auto *row = patch.at<uint8_t>(0, y);
    std::transform(row, row + patch.width, row, [&](uint8_t grey) { return stretched[grey]; });
  }
  if (leftover.lens == Lens::light) {
    clear_beyond_marks(leftover, patch);
  } else if (leftover.lens == Lens::widened) {
    widen(leftover.line.left - area_of(leftover.line).left, patch);
  } else if (leftover.lens == Lens::dashed) {
    draw_dash(leftover, patch);
  }
}

// From left to right on shelves, each as high as its highest.
std::vector<Rect> place_on_shelves(const std::vector<Leftover> &leftovers) {
  std::vector<Rect> places;
  Rect shelf;
  for (const Leftover &leftover : leftovers) {
    const Rect area = area_of(line_as_drawn(leftover));
    if (shelf.right + area.width() > kShelfWidth) {
      shelf = {0, shelf.bottom, 0, shelf.bottom};
    }
    shelf.include(places.emplace_back(area.moved(shelf.right - area.left, shelf.top - area.top)));
  }
  return places;
}

}  // namespace

Patches draw_patches(const Scan &sheet, std::vector<Leftover> leftovers) {
  for (Leftover &leftover : leftovers) {
    if (leftover.as_redrawn) {
      leftover.line = std::move(*leftover.as_redrawn);
      leftover.to_sheet = {};
    }
  }
  const std::vector<Rect> places = place_on_shelves(leftovers);
  Rect all{0, 0, 1, 1};
  for (const Rect &place : places) {
    all.include(place);
  }
  Image page(View::packed(nullptr, SampleType::u8, all.right, all.bottom));
  std::fill_n(page.view().at<uint8_t>(0, 0), page.view().slice_bytes(), kWhite);
  std::vector<TextLine> lines;
  for (size_t i = 0; i < leftovers.size(); ++i) {
    const Rect &place = places[i];
    View patch = page.view();
    patch.offset += place.top * patch.y_stride + place.left;
    patch.width = place.width();
    patch.height = place.height();
    draw_patch(sheet, leftovers[i], patch);
    TextLine &line = lines.emplace_back(line_as_drawn(leftovers[i]));
    const Rect area = area_of(line);
    line.marks.clear();
    line.left += place.left - area.left;
    for (float &y : line.baseline) {
      y += static_cast<float>(place.top - area.top);
    }
  }
  return {std::move(page), std::move(lines)};
}

}  // namespace gpuimg::layout
