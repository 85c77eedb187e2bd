#include "ocr/layout/fragments.hpp"

#include <numeric>

#include "core/quantile.hpp"
#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

// In letter heights.
constexpr double kWidestGap = 1.0;
constexpr double kLongestFragment = 10;  // so that one on a curved line is still nearly straight
constexpr double kLevel = 0.1;           // how far the tops or feet of aligned letters differ
constexpr double kLevelInOtherScripts = 0.35;
constexpr double kLowestLetter = 0.4;
constexpr double kLowestText = 0.55;
constexpr double kLowestWord = 0.3;  // a word shows that it is text, and may be smaller
constexpr double kSmallestGuest = 0.25;
constexpr double kLargestGuest = 1.7;
constexpr double kGuestOverlap = 0.4;
// For slopes, letters without ascenders are compared that are this alike, and this near to one line.
constexpr double kShortLetter = 1.05;
constexpr double kSameHeight = 0.08;
constexpr double kInLine = 0.06;

// In pixels.
constexpr double kAlwaysALetter = 12;
constexpr double kLowestLane = 16;

constexpr double kTallestPunctuation = 0.8;  // in x-heights
constexpr double kMostFillOfAFrame = 0.08;
constexpr int kLettersInBand = 4;

std::vector<Piece> level_and_sort(const std::vector<Blob> &blobs, const Warp &warp) {
  Rect all = warp.level(blobs.front().box);
  for (const Blob &blob : blobs) {
    all.include(warp.level(blob.box));
  }
  std::vector<int> starts(all.width() + 1);
  for (const Blob &blob : blobs) {
    ++starts[warp.level(blob.box).left - all.left + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Piece> pieces(blobs.size());
  for (const Blob &blob : blobs) {
    const Rect box = warp.level(blob.box);
    pieces[starts[box.left - all.left]++] = {box, &blob};
  }
  return pieces;
}

// Sweeps from left to right, giving each letter to the open fragment that it continues best.
class Chainer {
 public:
  Chainer(std::vector<Piece> &pieces, const std::vector<Rect> &walls, double lane_height, double level)
      : pieces_(pieces),
        walls_(walls, [](const Rect &wall) { return wall; }),
        has_walls_(!walls.empty()),
        lane_height_(lane_height),
        level_(level) {
    Rect all = pieces.front().box;
    for (const Piece &piece : pieces) {
      all.include(piece.box);
    }
    top_ = all.top;
    lanes_.assign(static_cast<size_t>(all.height() / lane_height) + 1, -1);
  }

  void add(int index) {
    const Rect &box = pieces_[index].box;
    const int best = best_fragment(box);
    if (best >= 0 && fragments_[best].box.width() < kLongestFragment * fragments_[best].height) {
      extend(fragments_[best], index);
      return;
    }
    int &lane = lanes_[lane_of(box.centre_y())];
    next_in_lane_.push_back(std::exchange(lane, static_cast<int>(fragments_.size())));
    fragments_.push_back({box, band_of(box), band_of(box), static_cast<double>(box.height()), 1, 0,
                          pieces_[index].blob->is_like_a_letter() ? 1 : 0, index, index});
  }

  std::vector<Fragment> finish() && { return std::move(fragments_); }

 private:
  [[nodiscard]] size_t lane_of(double y) const {
    return std::min(static_cast<size_t>(std::max(y - top_, 0.0) / lane_height_), lanes_.size() - 1);
  }

  [[nodiscard]] bool has_wall_before(const Rect &box, int from) const {
    return from < box.left && walls_.meets({from, box.top, box.left, box.bottom});
  }

  int best_fragment(const Rect &box) {
    const Band band = band_of(box);
    int best = -1;
    double best_cost = HUGE_VAL;
    const size_t last_lane = lane_of(band.bottom + band.height());
    for (size_t lane = lane_of(band.top - band.height()); lane <= last_lane; ++lane) {
      for (int *link = &lanes_[lane]; *link >= 0;) {
        const Fragment &fragment = fragments_[*link];
        const double gap = box.left - fragment.box.right;
        if (gap > kWidestGap * fragment.tail.height()) {
          *link = next_in_lane_[*link];
          continue;
        }
        if (fragment.tail.continues(band) && !(has_walls_ && has_wall_before(box, fragment.box.right))) {
          const double cost = std::abs(fragment.tail.top - band.top) +
                              std::abs(fragment.tail.bottom - band.bottom) + std::max(gap, 0.0);
          if (cost < best_cost) {
            best_cost = cost;
            best = *link;
          }
        }
        link = &next_in_lane_[*link];
      }
    }
    return best;
  }

  void extend(Fragment &fragment, int index) {
    const Rect &box = pieces_[index].box;
    const Rect &before = pieces_[fragment.last].box;
    const int step = std::min(std::abs(box.top - before.top), std::abs(box.bottom - before.bottom));
    fragment.aligned += step <= level_ * fragment.height ? 1 : 0;
    fragment.stroked += pieces_[index].blob->is_like_a_letter() ? 1 : 0;
    ++fragment.letters;
    fragment.height += (box.height() - fragment.height) / fragment.letters;
    fragment.tail = fragment.tail.towards(band_of(box), 1.0 / std::min(fragment.letters, kLettersInBand));
    if (fragment.letters <= kLettersInBand) {
      fragment.head = fragment.tail;
    }
    fragment.box.include(box);
    pieces_[std::exchange(fragment.last, index)].next = index;
  }

  std::vector<Piece> &pieces_;
  RectGrid walls_;
  bool has_walls_;
  double lane_height_;
  double level_;
  int top_ = 0;
  std::vector<int> lanes_;  // lists of the open fragments, by where they began
  std::vector<int> next_in_lane_;
  std::vector<Fragment> fragments_;
};

// Words decide, by the length of line that they fill. On a page without any, the ink does.
void measure_text(const std::vector<Fragment> &fragments, double guess, Fragments &page) {
  // A few shapes of a picture may stand in a row like a huge word.
  const double weightiest = kOtherSize * std::max(guess, kAlwaysALetter);
  std::vector<std::pair<double, double>> heights;
  std::vector<std::pair<double, double>> strokes;
  const auto is_clear_word = [&](const Fragment &fragment) {
    return fragment.is_word() && !page.pieces[fragment.first].blob->is_amid_specks;
  };
  const bool has_words = std::any_of(fragments.begin(), fragments.end(), is_clear_word);
  for (const Fragment &fragment : fragments) {
    if (!has_words || is_clear_word(fragment)) {
      const double weight = (fragment.aligned + 1) * std::min(fragment.height, weightiest);
      heights.emplace_back(fragment.height, weight);
      strokes.emplace_back(page.pieces[fragment.first].blob->stroke_width(), weight);
    }
  }
  page.size = weighted_median(std::move(heights));
  page.stroke_width = weighted_median(std::move(strokes));
}

void sort_out(const Fragment &fragment, Fragments &page) {
  const double height = fragment.height / page.size;
  // Small print, however large the main text is: a title page has little else.
  const bool is_print = fragment.height >= 2 * kLeastLetterHeight && fragment.letters >= 2 &&
                        3 * fragment.stroked > 2 * fragment.letters &&
                        2 * fragment.aligned >= fragment.letters - 2;
  const bool is_small = height < kLowestText && !is_print && !(fragment.is_word() && height > kLowestWord);
  const bool is_large = height > kOtherSize && fragment.letters == 1;
  if (!is_small && !is_large) {
    page.text.push_back(fragment);
    return;
  }
  for (int i = fragment.first; i >= 0; i = page.pieces[i].next) {
    (is_small ? page.small : page.large).push_back(i);
  }
}

// The longer fragment in whose band fragments[index] lies, or -1. Broken letters and the parts of Chinese
// characters make such fragments.
int host_of(const std::vector<Fragment> &fragments, const RectGrid &grid, int index) {
  const Fragment &guest = fragments[index];
  const auto weight = [&](int i) { return std::pair(fragments[i].letters * fragments[i].height, i); };
  int host = index;
  grid.for_each(guest.box, [&](int i) {
    const Fragment &other = fragments[i];
    if (weight(i) > weight(host) && 2 * guest.box.x_overlap(other.box) >= guest.box.width() &&
        guest.height > kSmallestGuest * other.height && guest.height < kLargestGuest * other.height) {
      const double x = guest.box.centre_x();
      const Band band = guest.band_at(x);
      host =
          other.band_at(x).overlap(band) >= kGuestOverlap * std::min(band.height(), other.height) ? i : host;
    }
  });
  return host == index ? -1 : host;
}

void merge_guests(Fragments &page) {
  std::vector<Fragment> &text = page.text;
  const RectGrid grid(text, [](const Fragment &fragment) { return fragment.box; });
  std::vector<int> hosts(text.size());
  for (int i = 0; i < std::ssize(text); ++i) {
    hosts[i] = host_of(text, grid, i);
  }
  for (int i = 0; i < std::ssize(text); ++i) {
    int host = i;
    while (hosts[host] >= 0) {
      host = hosts[host];
    }
    if (host != i) {
      text[host].box.include(text[i].box);
      page.pieces[std::exchange(text[host].last, text[i].last)].next = text[i].first;
      text[i].letters = 0;
    }
  }
  std::erase_if(text, [](const Fragment &fragment) { return fragment.letters == 0; });
  std::stable_sort(text.begin(), text.end(),
                   [](const Fragment &a, const Fragment &b) { return a.box.left < b.box.left; });
}

// It would lead a fragment off its line.
bool is_punctuation(const Blob &blob, double x_height) {
  return blob.box.height() < kTallestPunctuation * x_height && !blob.has_strokes() &&
         blob.box.height() < 3 * blob.box.width();
}

bool is_rule(const Piece &piece, double size) {
  const auto [thickness, length] = std::minmax({piece.box.width(), piece.box.height()});
  return length > 5 * size && (length > 25 * thickness || piece.blob->fill() < kMostFillOfAFrame);
}

// From each word's first and last letters of the same height, which are likely to stand on the same level.
std::vector<SlopeSample> sample_slopes(const Fragments &page) {
  std::vector<SlopeSample> samples;
  std::vector<const Rect *> letters;
  for (const Fragment &fragment : page.text) {
    letters.clear();
    for (int i = fragment.first; i >= 0 && fragment.is_word(); i = page.pieces[i].next) {
      const Blob &blob = *page.pieces[i].blob;
      if (blob.has_strokes() && blob.box.height() < kShortLetter * fragment.height) {
        letters.push_back(&blob.box);
      }
    }
    while (letters.size() >= 2 &&
           std::abs(letters.back()->height() - letters.front()->height()) > kSameHeight * fragment.height) {
      letters.pop_back();
    }
    const double length = letters.empty() ? 0 : letters.back()->centre_x() - letters.front()->centre_x();
    if (length <= 2 * page.size) {
      continue;
    }
    const Rect &first = *letters.front();
    const double slope = (letters.back()->centre_y() - first.centre_y()) / length;
    const auto in_line = std::count_if(letters.begin(), letters.end(), [&](const Rect *letter) {
      return std::abs(letter->centre_y() - first.centre_y() -
                      slope * (letter->centre_x() - first.centre_x())) < 0.5 + kInLine * fragment.height;
    });
    if (in_line >= 3 && 3 * in_line >= 2 * std::ssize(letters)) {
      samples.push_back({first.centre_x() + length / 2, first.centre_y(), slope, length / page.size});
    }
  }
  return samples;
}

Fragments chain_letters(const std::vector<Blob> &blobs, const Warp &warp, const Writing &writing,
                        const std::vector<Rect> &walls) {
  Fragments page{.warp = warp, .writing = writing, .pieces = level_and_sort(blobs, warp)};
  const double guess = typical_height(blobs);
  const double x_height = typical_height(blobs, 1.0 / 4);
  const double least_height = std::clamp(kLowestLetter * guess, double{kLeastLetterHeight}, kAlwaysALetter);
  for (const Rect &wall : walls) {
    page.walls.push_back(warp.level(wall));
  }
  Chainer chainer(page.pieces, page.walls, std::max(2 * guess, kLowestLane),
                  writing.letters == Writing::Letters::alphabetic ? kLevel : kLevelInOtherScripts);
  for (int i = 0; i < std::ssize(page.pieces); ++i) {
    const Piece &piece = page.pieces[i];
    if (guess > 0 && is_rule(piece, guess)) {
      page.large.push_back(i);
    } else if (piece.box.height() < least_height || is_punctuation(*piece.blob, x_height)) {
      page.small.push_back(i);
    } else {
      chainer.add(i);
    }
  }
  const std::vector<Fragment> fragments = std::move(chainer).finish();
  measure_text(fragments, guess, page);
  for (const Fragment &fragment : fragments) {
    sort_out(fragment, page);
  }
  return page;
}

}  // namespace

Fragments find_fragments(const std::vector<Blob> &blobs, double skew, const Writing &writing,
                         const std::vector<Rect> &walls) {
  if (blobs.empty()) {
    return {};
  }
  Warp warp(skew);
  Fragments page = chain_letters(blobs, warp, writing, walls);
  if (warp.bend(sample_slopes(page), page.size)) {
    page = chain_letters(blobs, warp, writing, walls);
  }
  merge_guests(page);
  return page;
}

}  // namespace gpuimg::layout
