#include "ocr/layout/ink/panel_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/ink/dark_panels.hpp"
#include "ocr/layout/morphology.hpp"

namespace gpuimg::layout {

double area_of(const std::vector<Run> &runs) {
  return std::accumulate(runs.begin(), runs.end(), 0.0,
                         [](double total, const Run &run) { return total + run.length(); });
}

bool is_convex(const Zone &zone, const std::vector<Run> &hull) {
  constexpr double kConvex = 0.8;  // the share of a hull that lies between the ends of its zone's rows
  std::vector<Run> rows(hull.size(), {0, INT32_MAX, 0});
  for (const Run &run : zone.runs) {
    Run &row = rows[run.y - zone.box.top];
    row = {run.y, std::min(row.left, run.left), run.right};
  }
  return area_of(rows) >= kConvex * area_of(hull);
}

bool has_ground_below(const Zone &zone) {
  const int least = std::min(zone.box.width() / 6, 2 * zone.box.height());
  return std::any_of(zone.runs.begin(), zone.runs.end(),
                     [&](const Run &run) { return run.y >= zone.box.centre_y() && run.length() >= least; });
}

bool has_straight_edges(const Zone &zone) {
  constexpr int kEdgesAHeight = 12;
  const auto has_edge_near = [&](int y) {
    return std::any_of(zone.runs.begin(), zone.runs.end(), [&](const Run &run) {
      return kEdgesAHeight * std::abs(run.y - y) <= zone.box.height() &&
             3 * run.length() >= 2 * zone.box.width();
    });
  };
  return has_edge_near(zone.box.top) && has_edge_near(zone.box.bottom - 1);
}

bool is_open(const Bitmap &light, const std::vector<Run> &hull, const Rect &box) {
  const auto reaches_edge = [&](const Run &run) {
    return run.y == 0 || run.y + 1 == std::ssize(hull) ||
           std::any_of(hull.begin() + run.y - 1, hull.begin() + run.y + 2, [&](const Run &row) {
             return box.left + run.left <= row.left || box.left + run.right >= row.right;
           });
  };
  int64_t balance = 0;
  const Zones zones(light);
  for (const Zone &zone : zones.all()) {
    balance += std::any_of(zone.runs.begin(), zone.runs.end(), reaches_edge) ? zone.pixels : -zone.pixels;
  }
  return balance > 0;
}

bool are_heavy_letters(const std::vector<Blob> &blobs) {
  int letters = 0;
  int64_t balance = 0;  // their pixels, less those of all else
  for (const Blob &blob : blobs) {
    const bool is_letter = blob.is_like_a_letter() && blob.box.height() >= 2 * kLeastLetterHeight;
    letters += is_letter && blob.has_strokes() ? 1 : 0;
    balance += is_letter ? blob.pixels : -blob.pixels;
  }
  return letters >= kLettersOnADarkPanel && balance > 0;
}

bool is_shadow(const Bitmap &dark, const Bitmap &light) {
  constexpr double kLeastShadow = 0.08;
  constexpr double kMostShadow = 1.5;
  constexpr double kLeastTouching = 0.75;
  const double all = count_black(dark, bounds_of(dark));
  const double letters = count_black(light, bounds_of(light));
  if (all < kLeastShadow * letters || all > kMostShadow * letters) {
    return false;
  }
  const Bitmap near = thickened(light, kRim, kRim);
  const Zones zones(dark);
  double touching = 0;
  for (const Zone &zone : zones.all()) {
    const auto ends = std::count_if(zone.runs.begin(), zone.runs.end(), [&](const Run &run) {
      return near.is_black(run.left, run.y) || near.is_black(run.right - 1, run.y);
    });
    touching += 3 * ends >= std::ssize(zone.runs) ? static_cast<double>(zone.pixels) : 0;
  }
  return touching >= kLeastTouching * all;
}

bool is_badge(const Zone &zone, double hull_area, const std::vector<Blob> &blobs) {
  constexpr double kRound = 0.74;        // a hull's share of its box
  constexpr double kLeastGround = 0.55;  // of the hull
  constexpr double kFillOfAHole = 0.68;
  constexpr double kTallestLetters = 0.72;
  return hull_area >= kRound * zone.box.area() &&
         static_cast<double>(zone.pixels) >= kLeastGround * hull_area &&
         std::all_of(blobs.begin(), blobs.end(),
                     [&](const Blob &blob) {
                       return std::abs(blob.box.centre_y() - zone.box.height() / 2.0) +
                                      blob.box.height() / 2.0 <=
                                  kTallestLetters * zone.box.height() / 2 ||
                              blob.pixels <= kRim;
                     }) &&
         std::any_of(blobs.begin(), blobs.end(),
                     [](const Blob &blob) { return blob.has_strokes() && blob.fill() < kFillOfAHole; });
}

bool cuts_letters(const std::vector<Run> &hull, const Rect &box, const std::vector<Blob> &blobs) {
  constexpr int kLeastCutLetters = 2;
  const double size = typical_height(blobs);
  const auto is_cut = [&](const Blob &blob) {
    const auto rows = std::span(hull).subspan(blob.box.top, blob.box.height());
    return blob.is_like_a_letter() && 2 * blob.box.height() >= size && blob.box.height() <= 2 * size &&
           std::any_of(rows.begin(), rows.end(), [&](const Run &row) {
             return box.left + blob.box.left <= row.left || box.left + blob.box.right >= row.right;
           });
  };
  return std::count_if(blobs.begin(), blobs.end(), is_cut) >= kLeastCutLetters;
}

}  // namespace gpuimg::layout
