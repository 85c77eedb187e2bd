#include "ocr/pdf/page_artwork.hpp"

#include "interface/pdf_artwork.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/rect_grid.hpp"
#include "ocr/pdf/page_words.hpp"

namespace gpuimg {
namespace {

Stroke mapped(const Affine &map, const Stroke &stroke) {
  return {map.x(stroke.from_x, stroke.from_y), map.y(stroke.from_x, stroke.from_y),
          map.x(stroke.to_x, stroke.to_y), map.y(stroke.to_x, stroke.to_y)};
}

// A cell's shading is often drawn in pieces, so a side counts only where the brightness changes.
void add_edges(const std::vector<PdfArtwork::Shade> &shades, const Affine &to_pixels,
               std::vector<Stroke> &rules) {
  constexpr double kBeside = 1.5;  // pixels
  constexpr double kLeastContrast = 0.02;
  std::vector<PdfRectangle> areas(shades.size());
  std::transform(shades.begin(), shades.end(), areas.begin(),
                 [&](const PdfArtwork::Shade &shade) { return mapped(to_pixels, shade.area); });
  const layout::RectGrid grid(
      areas, [](const PdfRectangle &area) { return layout::rect_of(pixel_box(area.grown(1))); });
  const auto brightness_at = [&](double x, double y) {
    int top = -1;
    const PdfRectangle point{x, y, x, y};
    grid.for_each(layout::rect_of(pixel_box(point)),
                  [&](int i) { top = areas[i].contains(point) ? std::max(top, i) : top; });
    return top >= 0 ? shades[top].brightness : 1;
  };
  const auto add = [&](const Stroke &side, double across, double down) {
    const double x = (side.from_x + side.to_x) / 2;
    const double y = (side.from_y + side.to_y) / 2;
    if (std::abs(brightness_at(x - across, y - down) - brightness_at(x + across, y + down)) >
        kLeastContrast) {
      rules.push_back(side);
    }
  };
  for (const PdfRectangle &area : areas) {
    add({area.left, area.bottom, area.right, area.bottom}, 0, kBeside);
    add({area.left, area.top, area.right, area.top}, 0, kBeside);
    add({area.left, area.bottom, area.left, area.top}, kBeside, 0);
    add({area.right, area.bottom, area.right, area.top}, kBeside, 0);
  }
}

void add_boxes(const std::vector<PdfRectangle> &areas, const Affine &to_pixels, std::vector<Box> &boxes) {
  for (const PdfRectangle &area : areas) {
    boxes.push_back(pixel_box(mapped(to_pixels, area)));
  }
}

void add_own(const PdfArtwork &own, const Affine &to_pixels, Artwork &artwork) {
  for (const PdfRectangle &rule : own.rules) {
    const double x = (rule.left + rule.right) / 2;
    const double y = (rule.bottom + rule.top) / 2;
    artwork.rules.push_back(mapped(to_pixels, rule.width() > rule.height()
                                                  ? Stroke{rule.left, y, rule.right, y}
                                                  : Stroke{x, rule.bottom, x, rule.top}));
  }
  add_edges(own.shades, to_pixels, artwork.rules);
  add_boxes(own.curves, to_pixels, artwork.pictures);
  add_boxes(own.bold_text, to_pixels, artwork.bold_text);
}

}  // namespace

std::shared_ptr<const Artwork> page_artwork(const LoadedPage &loaded, const Artwork *of_picture) {
  constexpr double kScan = 0.7;  // of the page's area; the pictures on such an image are found in its pixels
  const Affine to_pixels = inverse(loaded.raster.to_paper);
  auto artwork = std::make_shared<Artwork>();
  if (loaded.artwork) {
    add_own(*loaded.artwork, to_pixels, *artwork);
  }
  add_boxes(loaded.pictures, to_pixels, artwork->pictures);
  std::erase_if(artwork->pictures, [&](const Box &box) {
    return static_cast<double>(box.width * box.height) >
           kScan * static_cast<double>(loaded.raster.width * loaded.raster.height);
  });
  if (of_picture == nullptr || !loaded.from_picture) {
    return artwork;
  }
  // A drawing of the page has its own rules too, but not the words that would mask them.
  const auto is_legible = [&](double x, double y) {
    const Box point = pixel_box({x, y, x, y});
    return std::any_of(loaded.legible.begin(), loaded.legible.end(),
                       [&](const Box &box) { return overlap(box, point).width > 0; });
  };
  for (const Stroke &found : of_picture->rules) {
    const Stroke rule = mapped(*loaded.from_picture, found);
    if (is_legible((rule.from_x + rule.to_x) / 2, (rule.from_y + rule.to_y) / 2)) {
      artwork->rules.push_back(rule);
    }
  }
  for (const auto boxes : {&Artwork::pictures, &Artwork::bold_text, &Artwork::unread}) {
    for (const Box &box : of_picture->*boxes) {
      (*artwork.*boxes).push_back(mapped(*loaded.from_picture, box));
    }
  }
  return artwork;
}

}  // namespace gpuimg
