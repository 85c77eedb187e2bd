#include "ocr/layout/display/display_text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numbers>
#include <span>
#include <utility>
#include <variant>

#include "core/affine.hpp"
#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/display/busy_cells.hpp"
#include "ocr/layout/display/cutout.hpp"
#include "ocr/layout/footprint.hpp"
#include "ocr/layout/ink/zones.hpp"
#include "ocr/layout/loose_lines.hpp"
#include "ocr/layout/rect_grid.hpp"
#include "ocr/layout/scan.hpp"
#include "ocr/layout/strokes.hpp"
#include "ocr/layout/turning.hpp"

namespace gpuimg::layout {
namespace {

// In pixels. More are searched at half the size, or at a quarter or less.
constexpr double kMostSearched = 1.2e6;
constexpr double kLargestArea = 8e6;
constexpr double kLargeText = 14;  // the height of the main text's letters, which halving leaves legible
constexpr int kLowestOutlined = 11;
constexpr double kTinyPrint = 6;  // an x-height; on plain paper another cut shows nothing more

// Textures have short chains by chance.
constexpr int kLongChain = 7;  // standing letters
constexpr size_t kMostShortChains = 12;
constexpr size_t kMostChains = 300;

struct Find {
  Chain chain;
  Cut cut;

  [[nodiscard]] int merit() const {
    return 2 * chain.standing + chain.stroked - static_cast<int>(chain.letters.size());
  }
};

// Whether the ground just above and below the line has one grey.
bool has_plain_ground(const TextLine &line, const Scan &original, const Affine &to_input) {
  constexpr int kSamples = 16;
  constexpr int kPlain = 24;  // grey levels
  const Rect all = bounds_of(shape_of(original));
  std::array<uint8_t, kSamples> greys{};
  for (int i = 0; i < kSamples; ++i) {
    const double x = static_cast<double>(line.left) + static_cast<double>(line.width) * (i + 0.5) / kSamples;
    const double y = line.baseline_at(x) + (i % 2 == 0 ? line.descent + 1 : -line.x_height - line.ascent - 2);
    read_plane(original, Plane::dark, std::clamp(static_cast<int>(to_input.y(x, y)), 0, all.bottom - 1),
               std::clamp(static_cast<int>(to_input.x(x, y)), 0, all.right - 1), 1, {&greys[i], 1});
  }
  std::sort(greys.begin(), greys.end());
  return greys[kSamples - 2] - greys[kSamples / 4] <= kPlain;
}

class Search {
 public:
  Search(const Scan &original, const PageAnalysis &page, const std::vector<Account> &accounts,
         const Writing &writing)
      : original_(original), page_(page), writing_(writing), all_(bounds_of(shape_of(original))) {
    const Affine &to_input = page.sheet.to_input();
    const double turns = 2 * std::atan2(to_input.yx, to_input.xx) / std::numbers::pi;
    to_page_ = quarter_turn(shape_of(original), static_cast<int>(std::lround(turns) + 4) % 4).to_old;
    to_sheet_ = inverse(to_input) * to_page_;
    const Affine from_sheet = inverse(to_sheet_);
    slope_ = (from_sheet.yx + from_sheet.yy * page.slope) / (from_sheet.xx + from_sheet.xy * page.slope);
    for (size_t i = 0; i < accounts.size(); ++i) {
      const Account &account = accounts[i];
      const bool is_legible = !account.is_illegible || page.lines[i].x_height < kTinyPrint ||
                              std::holds_alternative<Bitmap>(original);
      if (account.is_poor_print || account.has_signs ||
          (account.has_text && is_legible &&
           (!account.is_doubtful || has_plain_ground(page.lines[i], original, to_input)))) {
        add_read(page.lines[i]);
      } else if (has_plain_ground(page.lines[i], original, to_input)) {
        tried_.push_back(mapped(ink_box(page.lines[i]), from_sheet));
      }
    }
  }

  std::vector<Leftover> run() && {
    const Zones regions(find_busy_cells(original_, read_));
    double searched = 0;
    for (const Zone &region : regions.all()) {
      searched += static_cast<double>(region.pixels) * kBusyCell * kBusyCell;
    }
    const RectGrid read(read_, [](const Rect &box) { return box; });
    for (const Zone &region : regions.all()) {
      const double most =
          std::min(kMostSearched / searched, kLargestArea / (region.box.area() * kBusyCell * kBusyCell));
      int step = !read_.empty() && page_.size >= 2 * kLargeText ? 2 : 1;
      while (step < kBusyCell && most * step * step < 1) {
        step *= 2;
      }
      search(region, step, read);
    }
    return cut_out_best();
  }

 private:
  // In short stretches, which follow a slanted line.
  void add_read(const TextLine &line) {
    constexpr size_t kMarks = 8;
    for (size_t i = 0; i < line.marks.size(); i += kMarks) {
      Rect box = rect_of(line.marks[i > 0 ? i - 1 : 0]);
      for (const Box &mark : std::span(line.marks).subspan(i, std::min(kMarks, line.marks.size() - i))) {
        box.include(rect_of(mark));
      }
      read_.push_back(mapped(box, page_.sheet.to_input()));
    }
  }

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
    const auto *image = std::get_if<Image>(&original_);
    RegionColours colours{.is_bilevel = image == nullptr};
    Histogram greyness;
    std::vector<uint8_t> row(all_.right / kStep + 1);
    const auto sample = [&](Plane plane, const Run &run, int y, Histogram &counts) {
      const int left = run.left * kBusyCell;
      const std::span part =
          std::span(row).first((std::min(run.right * kBusyCell, all_.right) - left) / kStep);
      read_plane(original_, plane, std::min(run.y * kBusyCell + y, all_.bottom - 1), left, kStep, part);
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

  void search(const Zone &region, int step, const RectGrid &read) {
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
          read_plane(original_, cut.plane, y0 + y * step, x0 + left * step, step,
                     {next, static_cast<size_t>(length)});
        }
        const int lead = left % kBusyCell;
        std::fill_n(flags.begin(), kBusyCell, 0);
        std::transform(next, next + length, flags.begin() + lead,
                       [level = cut.level](uint8_t grey) { return grey < level ? 1 : 0; });
        pack_part_of_row(std::span(flags).first(lead + length), left - lead, ink, y);
        next += length;
      });
      add_chains(find_blobs(ink), to_page, cut, read);
    }
  }

  void add_chains(std::vector<Blob> blobs, const Affine &to_page, const Cut &cut, const RectGrid &read) {
    const Affine to_upright = inverse(to_page_);
    const auto step = static_cast<int64_t>(to_page.xx);
    if (writing_.letters == Writing::Letters::square) {
      blobs = join_strokes(std::move(blobs));
    }
    std::vector<Blob> letters;
    for (Blob &blob : blobs) {
      if (to_page_.xx == 0) {
        // Its runs the other way are not known, but there are about as many for its size.
        blob.runs = std::max<int64_t>(blob.runs * blob.box.width() / blob.box.height(), 1);
      }
      Blob upright{{0, 0, blob.box.width(), blob.box.height()}, blob.pixels, blob.runs};
      if (to_page_.xx == 0) {
        std::swap(upright.box.right, upright.box.bottom);
      }
      if (!may_be_in_a_chain(upright) || (cut.takes_paper && step * upright.box.height() < kLowestOutlined)) {
        continue;
      }
      const Rect box = mapped(blob.box, to_page);
      bool is_read = false;
      read.for_each(box, [&](int i) { is_read = is_read || 2 * read_[i].within(box).area() > box.area(); });
      if (!is_read) {
        letters.push_back({mapped(box, to_upright), blob.pixels * step * step, blob.runs * step});
      }
    }
    for (Chain &chain : find_chains(letters, slope_)) {
      finds_.push_back({std::move(chain), cut});
    }
  }

  // One line is found at many cuts. The best chain of each plane stands for it.
  std::vector<Leftover> cut_out_best() {
    std::stable_sort(finds_.begin(), finds_.end(),
                     [](const Find &a, const Find &b) { return a.merit() > b.merit(); });
    std::vector<Leftover> found;
    std::vector<std::pair<Plane, Footprint>> taken;
    size_t tried = 0;
    size_t short_ones = 0;
    for (const Find &find : finds_) {
      const bool is_short = find.chain.standing < kLongChain;
      if (tried == kMostChains || (is_short && short_ones == kMostShortChains) || is_taken(find, taken) ||
          was_tried(find)) {
        continue;
      }
      ++tried;
      Rect box = find.chain.letters.front();
      box.include(find.chain.letters.back());
      if (find.chain.letters.size() <= 2) {
        taken.emplace_back(find.cut.plane, Footprint(mapped(box, to_sheet_)));
      }
      short_ones += is_short ? 1 : 0;
      for (Cutout &cutout : cut_out(original_, to_page_, find.chain, find.cut, writing_)) {
        found.push_back({.lens = Lens::display,
                         .line = mapped_line(cutout.line, to_sheet_ * cutout.to_upright),
                         .redrawn = std::make_shared<const Scan>(std::move(cutout.picture)),
                         .as_redrawn = std::move(cutout.line)});
        taken.emplace_back(find.cut.plane, Footprint(found.back().line));
      }
    }
    std::stable_sort(found.begin(), found.end(), [](const Leftover &a, const Leftover &b) {
      return a.line.baseline[TextLine::kKnots / 2] < b.line.baseline[TextLine::kKnots / 2];
    });
    return found;
  }

  // As a short line of the first reading, which would only be read the same again.
  [[nodiscard]] bool was_tried(const Find &find) const {
    Rect box = find.chain.letters.front();
    for (const Rect &letter : find.chain.letters) {
      box.include(letter);
    }
    return find.cut.plane == Plane::dark && find.chain.standing < kLongChain && find.chain.slope == slope_ &&
           std::any_of(tried_.begin(), tried_.end(), [&](const Rect &line) {
             return line.grown(1, 1).holds(box) && box.grown(1, 1).holds(line);
           });
  }

  [[nodiscard]] bool is_taken(const Find &find, const std::vector<std::pair<Plane, Footprint>> &taken) const {
    return std::any_of(taken.begin(), taken.end(), [&](const std::pair<Plane, Footprint> &line) {
      const auto holds = [&](const Rect &letter) {
        const Rect box = mapped(letter, to_sheet_);
        return line.second.holds(box.centre_x(), box.centre_y()) && line.second.height() < 3 * box.height();
      };
      return line.first == find.cut.plane && holds(find.chain.letters.front()) &&
             holds(find.chain.letters.back());
    });
  }

  const Scan &original_;
  const PageAnalysis &page_;
  Writing writing_;
  Rect all_;
  Affine to_page_;          // from the frame of the chains, which is the page turned upright by quarter turns
  Affine to_sheet_;         // from the same
  double slope_ = 0;        // of the page's lines in it
  std::vector<Rect> read_;  // on the page
  std::vector<Rect> tried_;  // in vain, on plain paper; in the frame of the chains
  std::vector<Find> finds_;
};

}  // namespace

std::vector<Leftover> find_display_text(const Scan &original, const PageAnalysis &page,
                                        const std::vector<Account> &accounts, const Writing &writing) {
  return Search(original, page, accounts, writing).run();
}

}  // namespace gpuimg::layout
