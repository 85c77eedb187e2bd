#include "ocr/layout/insets.hpp"

#include "core/quantile.hpp"
#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

// In letter heights.
constexpr double kNarrowestGap = 1.4;
constexpr double kWidestGap = 16;
constexpr double kOffBaseline = 0.2;
constexpr double kShortestLine = 7;
constexpr double kProseWidth = 14;
constexpr double kPitch = 3.6;
constexpr double kTallestInset = 20;

constexpr double kOtherType = 1.15;
constexpr int kLeastLetters = 6;
constexpr size_t kMostInsets = 200;

// Linked fragments between wide spaces.
struct Part {
  int first = 0;
  Rect box;
  int letters = 0;
  double height = 0;
  std::vector<double> feet;  // of its letters
};

std::vector<Part> parts_of(const Fragments &page, const Links &links, int first) {
  std::vector<Part> parts;
  for (int i = first; i >= 0; i = links.after[i]) {
    const Fragment &fragment = page.text[i];
    if (parts.empty() ||
        fragment.box.left - parts.back().box.right >= kNarrowestGap * std::max(page.size, fragment.height)) {
      parts.push_back({i, fragment.box});
    }
    Part &part = parts.back();
    part.box.include(fragment.box);
    part.letters += fragment.letters;
    part.height += (fragment.height - part.height) * fragment.letters / part.letters;
    for (int piece = fragment.first; piece >= 0; piece = page.pieces[piece].next) {
      part.feet.push_back(page.pieces[piece].box.bottom);
    }
  }
  return parts;
}

bool are_set_apart(Part &a, Part &b) {
  const auto [lower, higher] = std::minmax(a.height, b.height);
  return std::min(a.letters, b.letters) >= kLeastLetters &&
         (higher > kOtherType * lower || std::abs(median(a.feet) - median(b.feet)) > kOffBaseline * lower);
}

class InsetFinder {
 public:
  explicit InsetFinder(const std::vector<Row> &rows)
      : rows_(rows), grid_(rows, [](const Row &row) { return row.box; }) {}

  [[nodiscard]] std::vector<bool> run() const {
    std::vector<bool> is_inset(rows_.size());
    std::vector<int> found;
    for (int i = 0; i < std::ssize(rows_) && found.size() < kMostInsets; ++i) {
      if (stands_across_a_gutter(rows_[i])) {
        is_inset[i] = true;
        found.push_back(i);
      }
    }
    // A caption's short last line may end before the gutter.
    for (const int i : found) {
      const Row &row = rows_[i];
      grid_.for_each(row.box.grown(0, kPitch * row.height / 2), [&](int other) {
        const Rect &box = rows_[other].box;
        is_inset[other] =
            is_inset[other] || (box.left >= row.box.left - row.height && box.right <= row.box.right &&
                                row_beside(rows_[other]) != nullptr);
      });
    }
    return is_inset;
  }

 private:
  // The nearest line of text to its left or right.
  [[nodiscard]] const Row *row_beside(const Row &row) const {
    const Row *nearest = nullptr;
    grid_.for_each(row.box.grown(kWidestGap * row.height, row.height / 2), [&](int i) {
      const Row &other = rows_[i];
      if (other.box.x_overlap(row.box) < 0 && other.box.width() >= kShortestLine * other.height &&
          (nearest == nullptr || other.box.x_overlap(row.box) > nearest->box.x_overlap(row.box))) {
        nearest = &other;
      }
    });
    return nearest;
  }

  // Below it the columns regain their width: one line there runs under both it and the line beside it, and
  // another column's line runs under it too.
  [[nodiscard]] bool stands_across_a_gutter(const Row &row) const {
    const Row *beside = row_beside(row);
    if (beside == nullptr) {
      return false;
    }
    std::vector<const Row *> below;
    grid_.for_each({row.box.left, row.box.bottom, row.box.right,
                    row.box.bottom + static_cast<int>(kTallestInset * beside->height)},
                   [&](int i) {
                     if (rows_[i].box.width() >= kProseWidth * rows_[i].height && rows_[i].cells == 1) {
                       below.push_back(&rows_[i]);
                     }
                   });
    return std::any_of(below.begin(), below.end(), [&](const Row *wide) {
      return 2 * wide->box.x_overlap(beside->box) > beside->box.width() &&
             std::any_of(below.begin(), below.end(), [&](const Row *other) {
               return other->box.x_overlap(wide->box) < 0 &&
                      std::abs(other->middle - wide->middle) < kPitch * wide->height / 2;
             });
    });
  }

  const std::vector<Row> &rows_;
  RectGrid grid_;
};

}  // namespace

void cut_beside_insets(const Fragments &page, const std::vector<int> &gutters, Links &links) {
  std::vector<int> cuts;
  for (int first = 0; first < std::ssize(page.text) && !gutters.empty(); ++first) {
    std::vector<Part> parts = links.before[first] < 0 ? parts_of(page, links, first) : std::vector<Part>();
    const auto crosses_a_gutter = [&](const Part &part) {
      return std::any_of(gutters.begin(), gutters.end(),
                         [&](int x) { return part.box.left < x - page.size && part.box.right > x; });
    };
    for (size_t i = 1; i < parts.size(); ++i) {
      if ((crosses_a_gutter(parts[i - 1]) || crosses_a_gutter(parts[i])) &&
          are_set_apart(parts[i - 1], parts[i])) {
        cuts.push_back(parts[i].first);
      }
    }
  }
  for (const int fragment : cuts) {
    links.cut_before(fragment);
    links.follows_gutter[fragment] = true;
  }
}

std::vector<Row> lift_insets(std::vector<Row> &rows) {
  const std::vector<bool> is_inset = InsetFinder(rows).run();
  std::vector<Row> insets;
  std::vector<Row> rest;
  for (size_t i = 0; i < rows.size(); ++i) {
    (is_inset[i] ? insets : rest).push_back(std::move(rows[i]));
  }
  rows = std::move(rest);
  return insets;
}

void put_back_insets(std::vector<Row> insets, std::vector<Row> &rows) {
  std::stable_sort(insets.begin(), insets.end(),
                   [](const Row &a, const Row &b) { return a.middle < b.middle; });
  std::vector<size_t> places;
  for (const Row &inset : insets) {
    const auto last = std::find_if(rows.rbegin(), rows.rend(), [&](const Row &row) {
      return row.box.x_overlap(inset.box) > 0 && row.middle > inset.middle &&
             row.middle - inset.middle < (kTallestInset + kPitch) * row.height;
    });
    auto place = last == rows.rend() ? rows.end() : last.base();
    while (place != rows.end() && place->middle > place[-1].middle &&
           place->middle - place[-1].middle < 2 * kPitch * place->height) {
      ++place;
    }
    const bool continues = !places.empty() && (&inset)[-1].box.x_overlap(inset.box) > 0 &&
                           inset.middle - (&inset)[-1].middle < kPitch * inset.height;
    places.push_back(continues ? places.back() : place - rows.begin());
  }
  for (size_t i = 0; i < insets.size(); ++i) {
    rows.insert(rows.begin() + static_cast<int64_t>(places[i]), std::move(insets[i]));
    for (size_t later = i + 1; later < places.size(); ++later) {
      places[later] += places[later] >= places[i] ? 1 : 0;
    }
  }
}

}  // namespace gpuimg::layout
