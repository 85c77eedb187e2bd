#include "ocr/layout/leftovers.hpp"

#include <functional>
#include <utility>

#include "core/affine.hpp"
#include "core/quantile.hpp"
#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/coarse_shading.hpp"
#include "ocr/layout/covered_lines.hpp"
#include "ocr/layout/ink/threshold.hpp"
#include "ocr/layout/line_shapes.hpp"
#include "ocr/layout/loose_lines.hpp"
#include "ocr/layout/morphology.hpp"
#include "ocr/layout/raised_marks.hpp"
#include "ocr/layout/rect_grid.hpp"
#include "ocr/layout/scan.hpp"
#include "ocr/layout/turning.hpp"

namespace gpuimg::layout {
namespace {

// More blobs than this are a screened picture or noise, and a lens takes only the large ones of them.
constexpr size_t kMostBlobs = 12'000;
constexpr double kMostWork = 2;  // page areas that are searched for light letters

constexpr size_t kLeastMarks = 3;
constexpr double kCloserBy = 0.2;  // x-heights, off the margin above and below a doubtful word

// A lone mark, in letter heights, and the white around it, in its own.
constexpr double kLowestLoneMark = 0.7;
constexpr double kTallestLoneMark = 14;
constexpr double kWhiteAroundLoneMark = 0.25;
constexpr double kMostInkAround = 1.05;  // over its own
constexpr double kSmallestDrawing = 5;   // many of its strokes look like a 1, a 4 or a 7
constexpr size_t kMostDrawings = 100;
constexpr double kMostLoneFill = 0.8;

constexpr double kLeastDarkFill = 0.3;  // of a shape that may hold light letters; an outline has about 0.5
constexpr double kLeastPanelFill = 0.5;
constexpr double kLowestPanel = 1.4;  // in letter heights
constexpr double kSolidFill = 0.75;

constexpr int kLargestDot = 12;  // in pixels
constexpr size_t kLeastDots = 40;
constexpr size_t kDotVoters = 200;
constexpr double kLeastCloseDots = 0.8;  // the share of dots that have a neighbour, in dot-matrix print

bool may_be_letter(const Blob &blob) {
  return std::max(blob.box.width(), blob.box.height()) >= kLeastLetterHeight;
}

class Search {
 public:
  Search(const PageAnalysis &page, const std::vector<Account> &accounts)
      : page_(page), ink_(page.sheet.ink()), accounts_(accounts), lines_(page.lines, ink_box) {
    sort_blobs();
  }

  std::vector<Leftover> run() && {
    std::erase_if(stray_, std::mem_fn(&Blob::is_amid_specks));
    std::vector<TextLine> strays = find_loose_lines(thinned(stray_), page_.slope, false);
    std::erase_if(strays, [&](const TextLine &line) {
      return line.marks.size() <= kLeastMarks && has_been_read(ink_box(line));
    });
    add(Lens::stray, std::move(strays));
    add_lone_marks();
    add(Lens::light, find_loose_lines(thinned(holes()), page_.slope, false));
    if (const auto *grey = std::get_if<Image>(&page_.sheet.scan())) {
      add(Lens::faint, find_loose_lines(thinned(find_faint_blobs(grey->view(), ink_)), page_.slope, false));
    }
    add_dotted();
    add_speckled();
    for (size_t i = 0; i < page_.lines.size(); ++i) {
      if (accounts_[i].has_text && !accounts_[i].has_signs) {
        add(Lens::raised, find_raised_marks(page_.lines[i]));
      }
      if (accounts_[i].is_doubtful && has_narrow_letters(page_.lines[i])) {
        found_.push_back({.lens = Lens::widened, .line = page_.lines[i], .original = i});
        continue;
      }
      for (const Stretch &word : accounts_[i].doubtful_numbers) {
        add_word(Lens::respaced, page_.lines[i], word);
      }
      for (const Stretch &word : accounts_[i].doubtful_words) {
        add_word(Lens::closer, page_.lines[i], word);
      }
    }
    std::erase_if(unsure_, std::mem_fn(&Blob::is_amid_specks));
    const std::vector<Blob> unsure = thinned(unsure_);
    add_turned(unsure, 1);
    add_turned(unsure, 3);
    // On a page that is illegible all over, the other way up has been tried already.
    if (illegible_.size() < page_.sheet.blobs().size() / 2) {
      add_turned(thinned(illegible_), 2);
    }
    return std::move(found_);
  }

 private:
  void add(Lens lens, std::vector<TextLine> lines, const Affine &to_sheet = {},
           const std::shared_ptr<const Scan> &redrawn = nullptr) {
    for (TextLine &line : lines) {
      const bool is_enough = lens == Lens::stray || lens == Lens::raised || line.marks.size() >= kLeastMarks;
      if (is_enough && (page_.lines.empty() || line.x_height <= kTallestLoneMark * page_.size)) {
        found_.push_back({lens, std::move(line), to_sheet, redrawn});
      }
    }
  }

  static std::vector<Blob> thinned(std::vector<Blob> blobs) {
    for (int least = kLeastLetterHeight; blobs.size() > kMostBlobs; least *= 2) {
      std::erase_if(blobs,
                    [&](const Blob &blob) { return std::max(blob.box.width(), blob.box.height()) < least; });
    }
    return std::count_if(blobs.begin(), blobs.end(), may_be_letter) < 2 ? std::vector<Blob>() : blobs;
  }

  // As a line of just these marks.
  [[nodiscard]] bool has_been_read(const Rect &box) const {
    bool found = false;
    lines_.for_each(box, [&](int i) { found = found || box.holds(ink_box(page_.lines[i])); });
    return found;
  }

  void sort_blobs() {
    const Account none{.is_doubtful = true};
    for (const Blob &blob : page_.sheet.blobs()) {
      const double x = blob.box.centre_x();
      const Account *account = nullptr;
      lines_.for_each(blob.box, [&](int i) {
        const TextLine &line = page_.lines[i];
        const double rise = line.baseline_at(x) - blob.box.centre_y();
        const bool is_within = accounts_[i].has_signs
                                   ? rise >= -line.below && rise <= line.above
                                   : rise >= -line.descent && rise <= line.x_height + line.ascent;
        if (is_within && blob.box.height() <= double{line.above + line.below} &&
            (account == nullptr || account->is_illegible)) {
          account = &accounts_[i];
        }
      });
      sort_blob(blob, account != nullptr ? *account : none);
    }
  }

  void sort_blob(const Blob &blob, const Account &account) {
    const double x = blob.box.centre_x();
    const bool is_panel = blob.fill() >= kLeastPanelFill && blob.box.height() >= kLowestPanel * page_.size;
    if (blob.has_strokes() && blob.box.height() >= 2 * kLeastLetterHeight &&
        blob.box.width() > std::min<double>(blob.box.height(), kSmallestDrawing * page_.size) &&
        blob.fill() >= kLeastDarkFill && (account.is_doubtful || is_panel)) {
      dark_.push_back(blob);
    }
    if (account.is_poor_print) {
      return;
    }
    if (x < account.sure.left || x >= account.sure.right) {
      unsure_.push_back(blob);
    }
    if (account.may_be_upside_down) {
      illegible_.push_back(blob);
    }
    if (!account.has_text) {
      stray_.push_back(blob);
    }
  }

  [[nodiscard]] bool is_lone_mark(const Blob &blob) const {
    const Rect &box = blob.box;
    const double white = std::max(kWhiteAroundLoneMark * box.height(), 2.0);
    const Rect around = box.grown(2 * white, white);
    return box.height() >= std::max<double>(kLowestLoneMark * page_.size, kLeastLetterHeight + 1) &&
           box.height() <= kTallestLoneMark * page_.size && box.width() <= box.height() &&
           6 * box.width() >= box.height() && blob.fill() <= kMostLoneFill &&
           bounds_of(ink_).holds(box.grown(2, 2)) &&
           count_black(ink_, around) <= kMostInkAround * static_cast<double>(blob.pixels);
  }

  void add_lone_marks() {
    std::vector<Rect> drawings;
    for (const Blob &blob : page_.sheet.blobs()) {
      if (std::min(blob.box.width(), blob.box.height()) >= kSmallestDrawing * page_.size &&
          drawings.size() < kMostDrawings && 2 * blob.box.area() < bounds_of(ink_).area()) {
        drawings.push_back(blob.box);
      }
    }
    const auto is_in_a_drawing = [&](const Rect &box) {
      return std::any_of(drawings.begin(), drawings.end(), [&](const Rect &drawing) {
        return drawing.holds(box) && drawing.area() > box.area();
      });
    };
    for (const Blob &blob : stray_) {
      if (is_lone_mark(blob) && !is_in_a_drawing(blob.box)) {
        found_.push_back({Lens::stray, line_of_mark(blob.box)});
      }
    }
  }

  void add_word(Lens lens, TextLine line, const Stretch &word) {
    std::erase_if(line.marks, [&](const Box &mark) {
      const double x = rect_of(mark).centre_x();
      return x < word.left || x >= word.right;
    });
    if (!line.marks.empty()) {
      const Rect ink = ink_box(line).grown(line.x_height / 4, 0);
      set_ends(line, ink.left, ink.right);
      if (lens == Lens::closer) {
        line.above -= static_cast<float>(kCloserBy * line.x_height);
        line.below -= static_cast<float>(kCloserBy * line.x_height);
      }
      found_.push_back({lens, std::move(line)});
    }
  }

  // The white that dark shapes enclose.
  [[nodiscard]] std::vector<Blob> holes() const {
    std::vector<Blob> all;
    double work = kMostWork * bounds_of(ink_).area();
    for (const Blob &blob : dark_) {
      const Rect &box = blob.box;
      if (box.area() > work) {
        continue;
      }
      work -= box.area();
      Bitmap white = cut_out(ink_, box);
      const Rect inside = box.moved(-box.left / 64 * 64, -box.top);
      for (int y = 0; y < inside.bottom; ++y) {
        for_each_word(white.row(y), inside.left, inside.right,
                      [](uint64_t &word, uint64_t mask) { word ^= mask; });
      }
      for (Blob hole : find_blobs(white)) {
        if (inside.grown(-1, -1).holds(hole.box)) {
          hole.box = hole.box.moved(box.left - inside.left, box.top);
          all.push_back(hole);
        }
      }
    }
    return all;
  }

  // The usual white between a dot and the next one above or below it; 0 unless nearly all have a neighbour.
  static int gap_between(const std::vector<Rect> &dots) {
    const RectGrid grid(dots, [](const Rect &dot) { return dot; });
    std::vector<int> gaps;
    size_t voters = 0;
    size_t close = 0;
    for (size_t i = 0; i < dots.size(); i += 1 + dots.size() / kDotVoters, ++voters) {
      const Rect &dot = dots[i];
      const int reach = 2 * std::min(dot.width(), dot.height()) + 1;
      int least = reach;
      int neighbours = -1;
      grid.for_each(dot.grown(reach, reach), [&](int other) {
        ++neighbours;
        least = dot.y_overlap(dots[other]) <= 0 ? std::min(least, -dot.y_overlap(dots[other])) : least;
      });
      close += neighbours > 0 ? 1 : 0;
      if (least < reach) {
        gaps.push_back(least);
      }
    }
    const bool are_close = static_cast<double>(close) >= kLeastCloseDots * static_cast<double>(voters);
    return are_close && 3 * gaps.size() >= voters
               ? std::max(static_cast<int>(quantile(gaps, kLeastCloseDots)), 1)
               : 0;
  }

  void add_dotted() {
    std::vector<Rect> dots;
    for (const Blob &blob : unsure_) {
      if (std::min(blob.box.width(), blob.box.height()) <= kLargestDot && !blob.has_strokes() &&
          blob.pixels > 1) {
        dots.push_back(blob.box);
      }
    }
    const int gap = dots.size() < kLeastDots ? 0 : gap_between(dots);
    if (gap == 0) {
      return;
    }
    Bitmap joined = Bitmap::white(ink_.width, ink_.height);
    for (const Blob &blob : unsure_) {
      for (int y = blob.box.top; blob.box.height() <= 8 * kLargestDot && y < blob.box.bottom; ++y) {
        const uint64_t *from = ink_.row(y) + blob.box.left / 64;
        for_each_word(joined.row(y), blob.box.left, blob.box.right,
                      [&](uint64_t &word, uint64_t mask) { word |= *from++ & mask; });
      }
    }
    std::vector<int> sides(dots.size());
    std::transform(dots.begin(), dots.end(), sides.begin(),
                   [](const Rect &dot) { return std::min(dot.width(), dot.height()); });
    // Round dots on a slant are farther apart than their boxes.
    const int reach = (gap + 1 + static_cast<int>(median(sides)) / 3) / 2;
    joined = thickened(std::move(joined), reach, reach);
    std::vector<TextLine> lines = find_loose_lines(thinned(find_blobs(joined)), page_.slope, false);
    add(Lens::dotted, std::move(lines), {}, std::make_shared<const Scan>(std::move(joined)));
  }

  void add_speckled() {
    // The filter for fine screens may have blotched the sheet.
    const Affine &map = page_.sheet.to_input();
    const bool is_as_given = map.xx == 1 && map.yy == 1 && map.x0 == 0 && map.y0 == 0;
    const Scan &scan = is_as_given ? page_.sheet.given() : page_.sheet.scan();
    const auto *bilevel = std::get_if<Bitmap>(&scan);
    const CoveredLines covered = find_covered_lines(bilevel != nullptr ? *bilevel : ink_, unsure_);
    for (Sifted &sifted : sift_coarse_shading(scan, ink_, unsure_)) {
      const auto redrawn = std::make_shared<const Scan>(std::move(sifted.letters));
      const auto add_line = [&](TextLine line) {
        const Affine to_sheet{.x0 = static_cast<double>(sifted.box.left),
                              .y0 = static_cast<double>(sifted.box.top)};
        found_.push_back({Lens::speckled, mapped_line(line, to_sheet), {}, redrawn, std::move(line)});
      };
      for (TextLine &line : find_loose_lines(thinned(sifted.blobs), page_.slope, false)) {
        if (line.marks.size() >= kLeastMarks) {
          add_line(std::move(line));
        }
      }
      for (const Rect &band : covered.level) {
        if (!band.meets(sifted.box)) {
          continue;
        }
        if (auto line = line_in_band(sifted.blobs, band.moved(-sifted.box.left, -sifted.box.top))) {
          add_line(std::move(*line));
        }
      }
    }
    add_covered(covered.level, {});
    add_covered(covered.sideways, covered.to_page);
  }

  void add_covered(const std::vector<Rect> &bands, const Affine &to_sheet) {
    for (const Rect &band : bands) {
      found_.push_back({.lens = Lens::speckled,
                        .line = line_filling(band),
                        .to_sheet = to_sheet,
                        .is_plainly_text = true});
    }
  }

  void add_turned(std::vector<Blob> blobs, int quarter_turns) {
    const Affine to_sheet = quarter_turn(shape_of(page_.sheet.scan()), quarter_turns).to_old;
    const Affine to_frame = inverse(to_sheet);
    for (Blob &blob : blobs) {
      blob.box = mapped(blob.box, to_frame);
      // Its runs the other way are not known, but only a solid shape has one in each row.
      blob.runs = blob.box.height() * (blob.fill() < kSolidFill ? 3 : 2) / 2;
    }
    add(Lens::turned, find_loose_lines(blobs, page_.slope, true), to_sheet);
  }

  const PageAnalysis &page_;
  const Bitmap &ink_;
  const std::vector<Account> &accounts_;
  RectGrid lines_;
  std::vector<Blob> stray_;      // in no line that gave text
  std::vector<Blob> unsure_;     // those, and the blobs outside the sure stretches of lines
  std::vector<Blob> illegible_;  // in lines that read as if they were upside down
  std::vector<Blob> dark_;       // that may hold light letters
  std::vector<Leftover> found_;
};

}  // namespace

Leftover upside_down(TextLine line, const Scan &sheet) {
  const View shape = shape_of(sheet);
  const Affine half_turn = quarter_turn(shape, 2).to_old;
  line.left = shape.width - line.left - line.width;
  std::reverse(line.baseline.begin(), line.baseline.end());
  for (float &y : line.baseline) {
    y = static_cast<float>(shape.height) - y + line.x_height;
  }
  line.below = std::exchange(line.above, line.below + line.x_height) - line.x_height;
  std::reverse(line.marks.begin(), line.marks.end());
  for (Box &mark : line.marks) {
    mark = box_of(mapped(rect_of(mark), half_turn));
  }
  return {Lens::turned, std::move(line), half_turn};
}

std::vector<Leftover> find_leftovers(const PageAnalysis &page, const std::vector<Account> &accounts) {
  return Search(page, accounts).run();
}

}  // namespace gpuimg::layout
