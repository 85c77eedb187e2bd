#include "ocr/layout/links.hpp"

#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

// In letter heights.
constexpr double kWidestSpace = 2.5;
constexpr double kFarthestLink = 96;
constexpr double kFarthestRepair = 6;
constexpr double kNearestReach = 1.5;
constexpr double kWordOffBaseline = 0.4;
constexpr double kMarkOffBaseline = 0.3;
constexpr double kNumberOffBaseline = 0.55;
constexpr double kFarthestFromNumber = 14;

constexpr double kLikeSize = 1.5;
constexpr int kLettersOfAWord = 3;

// The nearest fragment to the right, of enough letters, that continues text[index], or -1.
int next_of(const std::vector<Fragment> &text, const RectGrid &grid, int index, int least_letters,
            double farthest) {
  const Fragment &from = text[index];
  int best = -1;
  double best_cost = HUGE_VAL;
  for (double reach = kNearestReach; best < 0 && reach <= farthest; reach *= 4) {
    const Rect window{from.box.right, static_cast<int>(from.tail.top),
                      from.box.right + static_cast<int>(reach * from.height),
                      static_cast<int>(from.tail.bottom)};
    grid.for_each(window, [&](int i) {
      const Fragment &to = text[i];
      const double cost = to.box.left + 2 * std::abs(to.head.middle() - from.tail.middle());
      if (i > index && to.letters >= least_letters && to.box.right > from.box.right &&
          from.tail.continues(to.head) && cost < best_cost) {
        best_cost = cost;
        best = i;
      }
    });
  }
  return best;
}

// Across a wide space, only text of one size on one baseline belongs together.
bool match_across_space(const Fragment &left, const Fragment &right) {
  const auto [lower, higher] = std::minmax({left.height, right.height});
  const bool are_words = std::min(left.letters, right.letters) >= kLettersOfAWord;
  // The number of a line or an entry is often typed a little higher or lower than its text.
  const bool is_numbered = left.letters <= kLettersOfAWord && right.letters >= kLettersOfAWord &&
                           right.box.left - left.box.right <= kFarthestFromNumber * higher;
  const double tolerance = is_numbered ? kNumberOffBaseline : are_words ? kWordOffBaseline : kMarkOffBaseline;
  return higher <= kLikeSize * lower && std::abs(left.tail.bottom - right.head.bottom) <= tolerance * higher;
}

class Linker {
 public:
  explicit Linker(const Fragments &page)
      : page_(page),
        text_(page.text),
        grid_(text_, [](const Fragment &fragment) { return fragment.box; }),
        large_(page.large, [&](int piece) { return page.pieces[piece].box; }),
        links_{std::vector(text_.size(), -1), std::vector(text_.size(), -1), std::vector(text_.size(), false),
               std::vector(text_.size(), false)} {}

  Links run() && {
    for (int i = 0; i < std::ssize(text_); ++i) {
      const int next = next_of(text_, grid_, i, 1, kFarthestLink);
      if (next >= 0 && (links_.before[next] < 0 || cost(i, next) < cost(links_.before[next], next))) {
        link(i, next);
      }
    }
    for (int i = 0; i < std::ssize(text_); ++i) {
      if (text_[i].letters >= kLettersOfAWord) {
        repair(i);
      }
    }
    return std::move(links_);
  }

 private:
  [[nodiscard]] double cost(int from, int to) const {
    return text_[to].box.left - text_[from].box.right +
           2 * std::abs(text_[to].head.middle() - text_[from].tail.middle());
  }

  void link(int from, int to) {
    const Fragment &left = text_[from];
    const Fragment &right = text_[to];
    const int gap = right.box.left - left.box.right;
    const bool is_near = gap <= kWidestSpace * std::max(left.height, right.height);
    if ((is_near || match_across_space(left, right)) && (gap <= 0 || !is_parted(left, right))) {
      if (links_.after[from] >= 0) {
        links_.cut_before(links_.after[from]);
      }
      links_.cut_before(to);
      links_.before[to] = from;
      links_.after[from] = to;
    }
  }

  [[nodiscard]] bool is_parted(const Fragment &left, const Fragment &right) const {
    const auto y = static_cast<int>(left.tail.middle());
    bool parted = false;
    large_.for_each({left.box.right, y, right.box.left, y + 1}, [&](int i) {
      const Rect &box = page_.pieces[page_.large[i]].box;
      parted = parted || (box.height() > 5 * left.height && box.left >= left.box.right - left.height &&
                          box.right <= right.box.left + left.height);
    });
    return parted;
  }

  // The nearest word that the links lead to, or -1.
  [[nodiscard]] int linked_word(int from, const std::vector<int> &onward) const {
    do {
      from = onward[from];
    } while (from >= 0 && text_[from].letters < kLettersOfAWord);
    return from;
  }

  // A stray mark between two words can lead the links astray, or end them.
  void repair(int word) {
    const int linked = linked_word(word, links_.after);
    if (linked >= 0 && linked == links_.after[word] && cost(word, linked) < 2 * text_[word].height) {
      return;
    }
    const int next = next_of(text_, grid_, word, kLettersOfAWord, kFarthestRepair);
    if (next >= 0 && next != linked) {
      const int rival = linked_word(next, links_.before);
      if (rival < 0 || cost(word, next) < cost(rival, next)) {
        link(word, next);
      }
    }
  }

  const Fragments &page_;
  const std::vector<Fragment> &text_;
  RectGrid grid_;
  RectGrid large_;
  Links links_;
};

}  // namespace

Links link_fragments(const Fragments &page) {
  return Linker(page).run();
}

}  // namespace gpuimg::layout
