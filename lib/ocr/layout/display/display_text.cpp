#include "ocr/layout/display/display_text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <memory>
#include <numbers>
#include <span>
#include <utility>
#include <variant>

#include "core/affine.hpp"
#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/display/cutout.hpp"
#include "ocr/layout/display/regions.hpp"
#include "ocr/layout/footprint.hpp"
#include "ocr/layout/loose_lines.hpp"
#include "ocr/layout/rect_grid.hpp"
#include "ocr/layout/scan.hpp"
#include "ocr/layout/strokes.hpp"
#include "ocr/layout/turning.hpp"

namespace gpuimg::layout {
namespace {

// In pixels.
constexpr double kLargeText = 14;  // the height of the main text's letters, which halving leaves legible
constexpr int kLowestOutlined = 11;
constexpr double kTinyPrint = 6;  // an x-height; on plain paper another cut shows nothing more
constexpr double kSteepestSideways = 0.1;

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

// In short stretches, which follow a slanted line.
void add_boxes(const TextLine &line, const Affine &to_page, std::vector<Rect> &boxes) {
  constexpr size_t kMarks = 8;
  for (size_t i = 0; i < line.marks.size(); i += kMarks) {
    Rect box = rect_of(line.marks[i > 0 ? i - 1 : 0]);
    for (const Box &mark : std::span(line.marks).subspan(i, std::min(kMarks, line.marks.size() - i))) {
      box.include(rect_of(mark));
    }
    boxes.push_back(mapped(box, to_page));
  }
}

// The search for lines that run in one direction: that of the page's own, or up or down it. Its chains lie in
// the page as it is after the quarter turns that make them upright.
class Search {
 public:
  Search(const Scan &original, const PageAnalysis &page, int quarter_turns)
      : original_(original),
        is_sideways_(quarter_turns != 0),
        to_sheet_(quarter_turn(shape_of(page.sheet.scan()), quarter_turns).to_old) {
    const Affine to_input = page.sheet.to_input() * to_sheet_;
    const double turns = 2 * std::atan2(to_input.yx, to_input.xx) / std::numbers::pi;
    to_page_ = quarter_turn(shape_of(original), static_cast<int>(std::lround(turns) + 4) % 4).to_old;
    to_line_ = inverse(to_input) * to_page_;
    const Affine from_line = inverse(to_line_);
    slope_ = (from_line.yx + from_line.yy * page.slope) / (from_line.xx + from_line.xy * page.slope);
  }

  // Of a line on plain paper that gave nothing. Short chains of the same ink would only be read the same
  // again.
  void pass_over(const Rect &on_page) { tried_.push_back(mapped(on_page, inverse(to_page_))); }

  void add_chains(const Cut &cut, const std::vector<Blob> &blobs) {
    const Affine to_upright = inverse(to_page_);
    std::vector<Blob> letters;
    for (Blob blob : blobs) {
      if (to_page_.xx == 0) {
        // Its runs the other way are not known, but there are about as many for its size.
        blob.runs = std::max<int64_t>(blob.runs * blob.box.width() / blob.box.height(), 1);
      }
      blob.box = mapped(blob.box, to_upright);
      if (may_be_in_a_chain(blob) && (!cut.takes_paper || blob.box.height() >= kLowestOutlined)) {
        letters.push_back(blob);
      }
    }
    for (Chain &chain : is_sideways_ &&std::ssize(letters) < kLongChain ? std::vector<Chain>()
                                                                        : find_chains(letters, slope_)) {
      if (!is_sideways_ ||
          (chain.standing >= kLongChain && std::abs(chain.slope - slope_) <= kSteepestSideways)) {
        finds_.push_back({std::move(chain), cut});
      }
    }
  }

  // One line is found at many cuts. The best chain of each plane stands for it.
  std::vector<Leftover> cut_out_best(const Writing &writing) {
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
        taken.emplace_back(find.cut.plane, Footprint(mapped(box, to_line_)));
      }
      short_ones += is_short ? 1 : 0;
      for (Cutout &cutout : cut_out(original_, to_page_, find.chain, find.cut, writing)) {
        found.push_back({.lens = Lens::display,
                         .line = mapped_line(cutout.line, to_line_ * cutout.to_upright),
                         .to_sheet = to_sheet_,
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

 private:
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
        const Rect box = mapped(letter, to_line_);
        return line.second.holds(box.centre_x(), box.centre_y()) && line.second.height() < 3 * box.height();
      };
      return line.first == find.cut.plane && holds(find.chain.letters.front()) &&
             holds(find.chain.letters.back());
    });
  }

  const Scan &original_;
  bool is_sideways_;
  Affine to_sheet_;   // from the frame of its lines, which is the sheet after the quarter turns
  Affine to_page_;    // from the frame of the chains
  Affine to_line_;    // from the same
  double slope_ = 0;  // of the page's lines in it
  std::vector<Rect> tried_;
  std::vector<Find> finds_;
};

}  // namespace

std::vector<Leftover> find_display_text(const Scan &original, const PageAnalysis &page,
                                        const std::vector<Account> &accounts, const Writing &writing) {
  std::array searches{Search(original, page, 0), Search(original, page, 1), Search(original, page, 3)};
  const Affine &to_input = page.sheet.to_input();
  std::vector<Rect> read;
  for (size_t i = 0; i < accounts.size(); ++i) {
    const Account &account = accounts[i];
    const TextLine &line = page.lines[i];
    const bool is_legible =
        !account.is_illegible || line.x_height < kTinyPrint || std::holds_alternative<Bitmap>(original);
    if (account.is_poor_print || account.has_signs ||
        (account.has_text && is_legible &&
         (!account.is_doubtful || has_plain_ground(line, original, to_input)))) {
      add_boxes(line, to_input, read);
    } else if (has_plain_ground(line, original, to_input)) {
      searches[0].pass_over(mapped(ink_box(line), to_input));
    }
  }
  const RectGrid grid(read, [](const Rect &box) { return box; });
  const auto is_read = [&](const Blob &blob) {
    bool found = false;
    grid.for_each(blob.box,
                  [&](int i) { found = found || 2 * read[i].within(blob.box).area() > blob.box.area(); });
    return found;
  };
  const int least_step = !read.empty() && page.size >= 2 * kLargeText ? 2 : 1;
  for_each_cut(original, read, least_step, [&](const Cut &cut, std::vector<Blob> blobs) {
    const bool is_square = writing.letters == Writing::Letters::square;
    if (is_square) {
      blobs = join_strokes(std::move(blobs));
    }
    std::erase_if(blobs, is_read);
    // The first reading finds dark letters that run up or down.
    for (Search &search :
         std::span(searches).first(cut.plane == Plane::dark || is_square ? 1 : searches.size())) {
      search.add_chains(cut, blobs);
    }
  });
  std::vector<Leftover> found;
  for (Search &search : searches) {
    std::vector<Leftover> more = search.cut_out_best(writing);
    std::move(more.begin(), more.end(), std::back_inserter(found));
  }
  return found;
}

}  // namespace gpuimg::layout
