#include "ocr/layout/display/regions.hpp"

#include <algorithm>
#include <span>
#include <variant>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/display/busy_cells.hpp"
#include "ocr/layout/ink/zones.hpp"
#include "ocr/layout/scan.hpp"

namespace gpuimg::layout {
namespace {

// In pixels. More are searched at half the size, or at a quarter or less.
constexpr double kMostSearched = 1.2e6;
constexpr double kLargestArea = 8e6;

std::vector<Blob> on_page(std::vector<Blob> blobs, const Affine &to_page) {
  const auto step = static_cast<int64_t>(to_page.xx);
  std::erase_if(blobs, [](const Blob &blob) {
    return std::max(blob.box.width(), blob.box.height()) <= kLeastLetterHeight;
  });
  for (Blob &blob : blobs) {
    blob = {mapped(blob.box, to_page), blob.pixels * step * step, blob.runs * step};
  }
  return blobs;
}

class Regions {
 public:
  explicit Regions(const Scan &page) : page_(page), all_(bounds_of(shape_of(page))) {}

  void search(const Zone &region, int step, const CutVisitor &visit) const {
    const int side = kBusyCell / step;
    const int x0 = region.box.left * kBusyCell;
    const int y0 = region.box.top * kBusyCell;
    const Affine to_page{static_cast<double>(step), 0, static_cast<double>(x0), 0, static_cast<double>(step),
                         static_cast<double>(y0)};
    Bitmap ink = Bitmap::white(int64_t{region.box.width()} * side, int64_t{region.box.height()} * side);
    std::vector<uint8_t> greys(static_cast<size_t>(region.pixels) * side * side);  // run after run
    std::vector<uint8_t> flags(ink.width + kBusyCell);
    const std::vector<Cut> cuts = choose_cuts(colours_of(region));
    for (const Cut &cut : cuts) {
      const bool is_new_plane = &cut == cuts.data() || cut.plane != (&cut)[-1].plane;
      uint8_t *next = greys.data();
      std::fill(ink.words.begin(), ink.words.end(), 0);
      for_each_row(region, step, [&](int y, int left, int length) {
        if (is_new_plane) {
          read_plane(page_, cut.plane, y0 + y * step, x0 + left * step, step,
                     {next, static_cast<size_t>(length)});
        }
        const int lead = left % kBusyCell;
        std::fill_n(flags.begin(), kBusyCell, 0);
        std::transform(next, next + length, flags.begin() + lead,
                       [level = cut.level](uint8_t grey) { return grey < level ? 1 : 0; });
        pack_part_of_row(std::span(flags).first(lead + length), left - lead, ink, y);
        next += length;
      });
      visit(cut, on_page(find_blobs(ink), to_page));
    }
  }

 private:
  // Calls visit(y, left, length) for the region's runs, in every `step`th pixel from the corner of its box.
  template <class Visit>
  void for_each_row(const Zone &region, int step, const Visit &visit) const {
    const int side = kBusyCell / step;
    for (const Run &run : region.runs) {
      const int left = run.left * side;
      const int right = std::min(run.right * side, (all_.right + step - 1) / step);
      for (int y = run.y * side; y < (run.y + 1) * side && y * step < all_.bottom; ++y) {
        visit(y - region.box.top * side, left - region.box.left * side, right - left);
      }
    }
  }

  [[nodiscard]] RegionColours colours_of(const Zone &region) const {
    constexpr int kStep = 3;         // pixels, along two rows of each cell
    constexpr int kPaleColour = 50;  // saturation
    constexpr double kRareColour = 0.02;
    const auto *image = std::get_if<Image>(&page_);
    RegionColours colours{.is_bilevel = image == nullptr};
    Histogram greyness;
    std::vector<uint8_t> row(all_.right / kStep + 1);
    const auto sample = [&](Plane plane, const Run &run, int y, Histogram &counts) {
      const int left = run.left * kBusyCell;
      const std::span part =
          std::span(row).first((std::min(run.right * kBusyCell, all_.right) - left) / kStep);
      read_plane(page_, plane, std::min(run.y * kBusyCell + y, all_.bottom - 1), left, kStep, part);
      std::for_each(part.begin(), part.end(), [&](uint8_t grey) { counts.add(grey); });
    };
    for (const Run &run : region.runs) {
      sample(Plane::dark, run, kBusyCell / 4, colours.lumas);
      sample(Plane::dark, run, 3 * kBusyCell / 4, colours.lumas);
      if (image != nullptr && image->view().channels == 3) {
        sample(Plane::vivid, run, kBusyCell / 2, greyness);
      }
    }
    // Tinted paper has the same colour all over.
    colours.has_colours = greyness.quantile(1 - kRareColour) - greyness.quantile(kRareColour) >= kPaleColour;
    return colours;
  }

  const Scan &page_;
  Rect all_;
};

}  // namespace

void for_each_cut(const Scan &page, const std::vector<Rect> &read, int least_step, const CutVisitor &visit) {
  const Zones regions(find_busy_cells(page, read));
  double searched = 0;
  for (const Zone &region : regions.all()) {
    searched += static_cast<double>(region.pixels) * kBusyCell * kBusyCell;
  }
  for (const Zone &region : regions.all()) {
    const double most =
        std::min(kMostSearched / searched, kLargestArea / (region.box.area() * kBusyCell * kBusyCell));
    int step = least_step;
    while (step < kBusyCell && most * step * step < 1) {
      step *= 2;
    }
    Regions(page).search(region, step, visit);
  }
}

}  // namespace gpuimg::layout
