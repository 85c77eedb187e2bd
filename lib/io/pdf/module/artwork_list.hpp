#pragma once

#include <memory>

#include "interface/pdf_artwork.hpp"

namespace gpuimg::pdf {

// Gathers a page's artwork. It is kept for as long as the file is open, so pieces that follow each other are
// joined, and the lists have a limit.
class ArtworkList {
 public:
  // `point` is a point's length in the page's units.
  void add_rectangle(const PdfRectangle &area, double brightness, double point) {
    constexpr double kThickestRule = 3.5;
    constexpr double kShortestRule = 2;
    if (area.shorter_side() > kThickestRule * point) {
      add(artwork_.shades, {area, brightness});
    } else if (!area.is_empty() && area.longer_side() > kShortestRule * point) {
      add_or_extend(artwork_.rules, area, point / 2, kThickestRule * point);
    }
  }

  void add_curve(const PdfRectangle &area) {
    constexpr size_t kMostCurves = 400;
    std::vector<PdfRectangle> &curves = artwork_.curves;
    if (!area.is_empty() && curves.size() < kMostCurves) {
      add_or_extend(curves, area, 0, HUGE_VAL);
    }
  }

  void add_bold_text(const PdfRectangle &core, double em) {
    if (!core.is_empty()) {
      add_or_extend(artwork_.bold_text, core.grown(em / 4), em / 4, em * 5 / 4);
    }
  }

  // Null if there is nothing.
  std::shared_ptr<const PdfArtwork> take() {
    const bool is_empty = artwork_.rules.empty() && artwork_.shades.empty() && artwork_.curves.empty() &&
                          artwork_.bold_text.empty();
    return is_empty ? nullptr : std::make_shared<PdfArtwork>(std::move(artwork_));
  }

 private:
  static constexpr size_t kMost = 8192;

  template <class Item>
  static void add(std::vector<Item> &items, const Item &item) {
    if (items.size() < kMost) {
      items.push_back(item);
    }
  }

  // The last one grows if it is within `reach` and stays under `thickest`.
  static void add_or_extend(std::vector<PdfRectangle> &areas, const PdfRectangle &area, double reach,
                            double thickest) {
    if (!areas.empty() && !overlap(areas.back().grown(reach), area).is_empty() &&
        around(areas.back(), area).shorter_side() < thickest) {
      areas.back() = around(areas.back(), area);
    } else {
      add(areas, area);
    }
  }

  PdfArtwork artwork_;
};

}  // namespace gpuimg::pdf
