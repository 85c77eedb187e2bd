#include "ocr/layout/rows.hpp"

#include <tuple>

#include "core/quantile.hpp"
#include "ocr/layout/lone_dashes.hpp"
#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

// In letter heights.
constexpr double kCellGap = 3;
constexpr double kReachPastEnd = 8;
constexpr double kPunctuationGap = 1.2;
constexpr double kLongestDash = 8;
constexpr double kThickestRule = 0.3;
constexpr double kTallestInitial = 14;
constexpr double kTallestNumeral = 4;  // in a heading
constexpr double kWidestSpace = 2;
constexpr double kReachAbove = 0.8;     // and below, from a fragment's box
constexpr double kFarthestMark = 1.05;  // from the middle of its line
constexpr double kFarthestSign = 1.3;
constexpr double kFarthestLetter = 0.85;
constexpr double kTallestSign = 0.7;
constexpr double kFarthestLoneSign = 1.6;
constexpr double kOverlaid = 0.65;  // between the middles of two rows
constexpr double kHalvesApart = 1.2;
constexpr double kAccentRise = 0.1;
constexpr double kAccentReach = 0.6;
constexpr double kAscender = 0.3;  // beyond the band of an average letter
constexpr double kAroundBar = 0.45;
constexpr double kSameLevel = 0.45;

constexpr double kLessLevelWithSigns = 1.6;
constexpr double kStrokesBetweenHalves = 7;  // whole lines are farther apart
constexpr double kLikeSize = 1.3;
constexpr double kSmallestMark = 0.25;  // in squares of the stroke's width; less is a speck
constexpr double kLeastFillOfNumeral = 0.25;
constexpr double kMostFillOfNumeral = 0.75;
constexpr double kWidestInitial = 1.6;  // over its height
constexpr double kBolderInitial = 1.4;  // its stroke over the text's

// A fragment with the space after it: where a row takes up further marks.
struct Span {
  Rect reach;
  const Fragment *fragment = nullptr;
  int row = 0;
};

void sort_marks(Row &row) {
  std::sort(row.marks.begin(), row.marks.end(), [](const Rect &a, const Rect &b) {
    return std::tie(a.left, a.top, a.right, a.bottom) < std::tie(b.left, b.top, b.right, b.bottom);
  });
}

void absorb(Row &host, Row &guest) {
  const double share = static_cast<double>(guest.letters) / (host.letters + guest.letters);
  host.box.include(guest.box);
  host.middle += share * (guest.middle - host.middle);
  host.height += share * (guest.height - host.height);
  host.letters += std::exchange(guest.letters, 0);
  host.aligned += guest.aligned;
  host.cells += guest.cells - 1;
  host.marks.insert(host.marks.end(), guest.marks.begin(), guest.marks.end());
}

class RowGatherer {
 public:
  RowGatherer(const Fragments &page, const Links &links, const RowTests &tests)
      : page_(page), links_(links), tests_(tests), small_(page.small), large_(page.large) {}

  std::vector<Row> run() && {
    for (int i = 0; i < std::ssize(page_.text); ++i) {
      if (links_.before[i] < 0) {
        start_row(i);
      }
    }
    const RectGrid grid(spans_, [](const Span &span) { return span.reach; });
    dissolve_strays(grid);
    for (const int piece : large_) {
      share_out(page_.pieces[piece], grid);
    }
    // Outwards from each row, so that a run of dots or quotes is followed to its end.
    std::sort(small_.begin(), small_.end());
    std::erase_if(small_, [&](int piece) { return attach(page_.pieces[piece], grid); });
    std::reverse(small_.begin(), small_.end());
    std::erase_if(small_, [&](int piece) { return attach(page_.pieces[piece], grid); });
    const RectGrid row_grid(rows_, [](const Row &row) { return row.box; });
    drop_frames(row_grid);
    join_neighbours(row_grid);
    if (page_.writing.has_signs()) {
      join_overlaid(row_grid);
    }
    attach_lone_dashes(page_, small_, rows_);
    std::erase_if(rows_, [](const Row &row) { return row.letters == 0; });
    std::for_each(rows_.begin(), rows_.end(), sort_marks);
    return std::move(rows_);
  }

 private:
  template <class Visit>
  void for_each_piece(int first_fragment, const Visit &visit) const {
    for (int i = first_fragment; i >= 0; i = links_.after[i]) {
      for (int piece = page_.text[i].first; piece >= 0; piece = page_.pieces[piece].next) {
        visit(piece);
      }
    }
  }

  void start_row(int first) {
    Row row{page_.text[first].box};
    row.starts_column = links_.starts_column[first];
    int last = first;
    for (int i = first; i >= 0; i = links_.after[i]) {
      last = i;
      const Fragment &fragment = page_.text[i];
      row.cells += fragment.box.left - row.box.right >= kCellGap * fragment.height ? 1 : 0;
      row.box.include(fragment.box);
      row.letters += fragment.letters;
      row.aligned += fragment.aligned;
      const double share = static_cast<double>(fragment.letters) / row.letters;
      row.height += share * (fragment.height - row.height);
      row.middle += share * (fragment.head.towards(fragment.tail, 0.5).middle() - row.middle);
    }
    if (!tests_.is_text(first, last)) {
      for_each_piece(first,
                     [&](int piece) { (row.height > 2 * page_.size ? large_ : small_).push_back(piece); });
      return;
    }
    row.marks.reserve(row.letters + row.letters / 2);
    for_each_piece(first, [&](int piece) { row.marks.push_back(page_.pieces[piece].blob->box); });
    add_spans(first, row);
    rows_.push_back(std::move(row));
    firsts_.push_back(first);
  }

  void add_spans(int first, const Row &row) {
    const auto past_end = static_cast<int>(kReachPastEnd * row.height);
    for (int i = first; i >= 0; i = links_.after[i]) {
      const Fragment &fragment = page_.text[i];
      Rect reach = fragment.box.grown(0, kReachAbove * row.height);
      reach.left -= i == first ? past_end : 0;
      reach.right = std::max(
          reach.right, links_.after[i] < 0 ? reach.right + past_end : page_.text[links_.after[i]].box.left);
      spans_.push_back({reach, &fragment, static_cast<int>(rows_.size())});
    }
  }

  // The span, of a row with more than `letters` letters, that a mark in `box` is best placed in.
  [[nodiscard]] const Span *span_for(const Rect &box, int letters, const RectGrid &grid) const {
    const Span *best = nullptr;
    double least_offset = HUGE_VAL;
    grid.for_each(box, [&](int i) {
      const Row &row = rows_[spans_[i].row];
      const double offset =
          (box.centre_y() - spans_[i].fragment->band_at(box.centre_x()).middle()) / row.height;
      // Accents stand farther above a line than anything hangs below it.
      const double distance = std::abs(offset + kAccentRise);
      if (row.letters > letters && distance < (page_.writing.has_signs() ? kFarthestSign : kFarthestMark) &&
          distance < least_offset && box.height() < kOtherSize * row.height &&
          -row.box.x_overlap(box) <= kPunctuationGap * row.height) {
        least_offset = distance;
        best = &spans_[i];
      }
    });
    return best;
  }

  // A whole word of hanging letters may stand as near to the line above as a sign does.
  [[nodiscard]] bool belongs_to_longer_row(const Rect &box, const Row &row, const RectGrid &grid) const {
    const Span *span = span_for(box, 2 * row.letters, grid);
    if (span == nullptr || page_.writing.letters != Writing::Letters::hanging) {
      return span != nullptr;
    }
    const double height = rows_[span->row].height;
    return box.height() < kTallestSign * height ||
           std::abs(box.centre_y() - span->fragment->band_at(box.centre_x()).middle()) <
               kFarthestLetter * height;
  }

  // Quotes, superscripts and the halves of broken letters can make little rows within a real one. Signs, and
  // the lower parts of Korean syllables, can make long ones.
  void dissolve_strays(const RectGrid &grid) {
    for (size_t i = 0; i < rows_.size(); ++i) {
      Row &row = rows_[i];
      int placed = 0;
      int pieces = 0;
      if (page_.writing.letters != Writing::Letters::alphabetic || row.letters < 4 * row.cells) {
        for_each_piece(firsts_[i], [&](int piece) {
          ++pieces;
          placed += belongs_to_longer_row(page_.pieces[piece].box, row, grid) ? 1 : 0;
        });
      }
      if (pieces > 0 && 2 * placed >= pieces) {
        row.letters = 0;
        for_each_piece(firsts_[i], [&](int piece) { small_.push_back(piece); });
      }
    }
  }

  // Frames and pictures that stand side by side can pass for a few huge letters, but letters hold no text.
  void drop_frames(const RectGrid &grid) {
    for (Row &row : rows_) {
      int held = 0;
      if (row.height > 4 * page_.size) {
        grid.for_each(row.box, [&](int i) {
          const Row &other = rows_[i];
          held += 3 * other.height < row.height && other.letters >= 8 &&
                          std::abs(other.middle - row.middle) < row.height / 2
                      ? other.letters
                      : 0;
        });
      }
      row.letters = held > 3 * row.letters ? 0 : row.letters;
    }
  }

  // Where no link led past some marks, as happens among the parts of Chinese characters, the rows on either
  // side now touch or overlap.
  void join_neighbours(const RectGrid &grid) {
    std::vector<int> hosts(rows_.size());
    std::iota(hosts.begin(), hosts.end(), 0);
    for (size_t i = 0; i < firsts_.size(); ++i) {  // from left to right
      Row &row = rows_[i];
      const double reach = links_.follows_gutter[firsts_[i]] ? 0 : kWidestSpace * row.height;
      const Rect start = Rect{row.box.left, row.box.top, row.box.left + 1, row.box.bottom}.grown(reach, 0);
      grid.for_each(start, [&](int before) {
        Row &host = rows_[hosts[before]];
        const auto [lower, higher] = std::minmax({host.height, row.height});
        const bool is_close = row.box.left - host.box.right < kPunctuationGap * row.height;
        if (before < static_cast<int>(i) && row.letters > 0 && host.letters > 0 &&
            higher < (is_close ? kOtherSize : kLikeSize) * lower &&
            std::abs(host.middle - row.middle) < (is_close ? kSameLevel : kSameLevel / 2) *
                                                     (page_.writing.has_signs() ? kLessLevelWithSigns : 1) *
                                                     higher) {
          absorb(host, row);
          hosts[i] = hosts[before];
        }
      });
    }
  }

  // Where letters have broken, their upper and lower parts make rows of their own, which would each be read
  // as the whole. A sign may hang still farther down. Where letters are joined, it cannot be told from a
  // word.
  [[nodiscard]] bool is_part_of(const Row &row, const Row &host) const {
    const double distance = std::abs(host.middle - row.middle);
    const double taller = std::max(host.height, row.height);
    const bool is_half = distance < kHalvesApart * (host.height + row.height) / 2 + 2 &&
                         distance < kStrokesBetweenHalves * page_.stroke_width;
    const bool is_sign = page_.writing.has_separate_letters() && row.box.width() < 2 * taller &&
                         distance < kFarthestLoneSign * taller;
    return host.box.width() >= row.box.width() && 2 * host.box.x_overlap(row.box) > row.box.width() &&
           row.height < kOtherSize * host.height && (distance < kOverlaid * taller || is_half || is_sign);
  }

  void join_overlaid(const RectGrid &grid) {
    for (Row &row : rows_) {
      grid.for_each(row.box.grown(0, row.height / 4 + 1), [&](int i) {
        if (Row &host = rows_[i];
            &host != &row && row.letters > 0 && host.letters > 0 && is_part_of(row, host)) {
          absorb(host, row);
        }
      });
    }
  }

  // It has short lines close above and below it, and would spoil the word beside it.
  [[nodiscard]] bool is_bar_of_fraction(const Rect &bar, const RectGrid &grid) const {
    if (bar.width() < 4 * bar.height() || bar.width() < page_.size / 2) {
      return false;
    }
    const Rect near = bar.grown(page_.size / 4, kAroundBar * page_.size + 1);
    bool has_above = false;
    bool has_below = false;
    grid.for_each(near, [&](int i) {
      const Rect &box = spans_[i].fragment->box;
      if (box.meets(near) && box.x_overlap(near) == box.width()) {
        has_above = has_above || box.bottom <= bar.top;
        has_below = has_below || box.top >= bar.bottom;
      }
    });
    return has_above && has_below;
  }

  bool attach(const Piece &piece, const RectGrid &grid) {
    if (static_cast<double>(piece.blob->pixels) < kSmallestMark * page_.stroke_width * page_.stroke_width) {
      return true;
    }
    const Span *span = span_for(piece.box, 0, grid);
    if (span == nullptr || piece.box.width() > kLongestDash * rows_[span->row].height) {
      return false;
    }
    if (is_bar_of_fraction(piece.box, grid)) {
      return true;
    }
    rows_[span->row].box.include(piece.box);
    rows_[span->row].marks.push_back(piece.blob->box);
    return true;
  }

  // The spans, one a row and from the top down, whose lines run into a large piece.
  [[nodiscard]] std::vector<const Span *> spans_beside(const Rect &box, const RectGrid &grid) const {
    std::vector<const Span *> found;
    grid.for_each(box, [&](int i) {
      const Span &span = spans_[i];
      const Row &row = rows_[span.row];
      const Band band = span.fragment->band_at(box.centre_x());
      if (row.letters > 0 && -row.box.x_overlap(box) <= 2 * row.height &&
          band.overlap(band_of(box)) >= band.height() / 2 &&
          std::none_of(found.begin(), found.end(),
                       [&](const Span *other) { return other->row == span.row; })) {
        found.push_back(&span);
      }
    });
    std::stable_sort(found.begin(), found.end(), [&](const Span *a, const Span *b) {
      return rows_[a->row].middle < rows_[b->row].middle;
    });
    return found;
  }

  [[nodiscard]] bool is_initial(const Piece &piece, const Row &row) const {
    const Rect &box = piece.box;
    return row.letters >= 8 && row.box.left >= box.right - row.height / 2 && box.height() > 2 * row.height &&
           box.height() < kTallestInitial * row.height && box.width() < kWidestInitial * box.height() &&
           6 * box.width() > box.height() &&
           piece.blob->stroke_width() > kBolderInitial * page_.stroke_width &&
           (box.top > row.middle - 2 * row.height || box.bottom < row.middle + row.height);
  }

  // A large piece is an initial, or letters that touch across lines, or a chapter's number, or no text.
  void share_out(const Piece &piece, const RectGrid &grid) {
    const Rect &box = piece.box;
    // On a skewed page, a long rule's box is as high as several lines.
    const bool is_rule = box.width() > kLongestDash * page_.size &&
                         static_cast<double>(piece.blob->pixels) < kThickestRule * page_.size * box.width();
    if (is_rule || box.height() > 3 * kTallestInitial * page_.size) {
      return;
    }
    const std::vector<const Span *> spans = spans_beside(box, grid);
    if (spans.empty() && tests_.is_lone_letter(piece)) {
      rows_.push_back({box, box.centre_y(), static_cast<double>(box.height()), 1, 0, 1, {piece.blob->box}});
    }
    if (!spans.empty() && is_initial(piece, rows_[spans.front()->row])) {
      rows_[spans.front()->row].initial = piece.blob->box;
      return;
    }
    for (const Span *span : spans) {
      Row &row = rows_[span->row];
      const Band band = span->fragment->band_at(box.centre_x());
      const bool is_numeral =
          spans.size() == 1 && std::abs(box.bottom - band.bottom) < kAscender * row.height &&
          box.height() < kTallestNumeral * row.height && box.width() < box.height() &&
          piece.blob->fill() > kLeastFillOfNumeral && piece.blob->fill() < kMostFillOfNumeral;
      if ((is_numeral ||
           box.height() <= (2 * static_cast<double>(std::min<size_t>(spans.size(), 3)) + 0.5) * row.height) &&
          box.height() < 12 * box.width() && -row.box.x_overlap(box) <= kPunctuationGap * row.height) {
        const Rect part =
            is_numeral ? box
                       : box.within({box.left, static_cast<int>(band.top - kAscender * row.height), box.right,
                                     static_cast<int>(band.bottom + kAscender * row.height)});
        const Rect &whole = piece.blob->box;
        row.box.include(part);
        row.marks.push_back(
            {whole.left, whole.top + part.top - box.top, whole.right, whole.top + part.bottom - box.top});
      }
    }
  }

  const Fragments &page_;
  const Links &links_;
  const RowTests &tests_;
  std::vector<int> small_;
  std::vector<int> large_;
  std::vector<Row> rows_;    // those without letters have been given up
  std::vector<int> firsts_;  // each row's first fragment
  std::vector<Span> spans_;
};

}  // namespace

std::vector<Row> gather_rows(const Fragments &page, const Links &links, const RowTests &tests) {
  return RowGatherer(page, links, tests).run();
}

std::vector<Row> as_one_row(const std::vector<Blob> &blobs) {
  std::vector<std::pair<double, double>> heights;
  for (const Blob &blob : blobs) {
    if (std::max(blob.box.width(), blob.box.height()) >= kLeastLetterHeight) {
      heights.emplace_back(blob.box.height(), blob.box.height());
    }
  }
  if (heights.empty()) {
    return {};
  }
  Row row{.height = weighted_median(std::move(heights))};
  for (const Blob &blob : blobs) {
    if (blob.box.height() >= row.height / 2) {
      row.box = row.letters++ == 0 ? blob.box : row.box;
      row.box.include(blob.box);
    }
  }
  const Rect reach = row.box.grown(2 * row.height, kAccentReach * row.height);
  for (const Blob &blob : blobs) {
    if (blob.box.meets(reach) && static_cast<double>(blob.pixels) >= row.height * row.height / 200) {
      row.marks.push_back(blob.box);
    }
  }
  sort_marks(row);
  return row.marks.empty() ? std::vector<Row>() : std::vector{std::move(row)};
}

}  // namespace gpuimg::layout
