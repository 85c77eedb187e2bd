#include "ocr/layout/morphology.hpp"

#include "ocr/layout/bit_rows.hpp"

namespace gpuimg::layout {
namespace {

// Row y becomes the union of rows (y - length, y]. The reach doubles with each pass.
void spread_down(Bitmap &page, int length) {
  for (int done = 1; done < length; done *= 2) {
    const auto shift = static_cast<size_t>(std::min(done, length - done) * page.row_words());
    for (size_t i = page.words.size(); i-- > shift;) {
      page.words[i] |= page.words[i - shift];
    }
  }
}

}  // namespace

Bitmap long_runs(const Bitmap &page, int length) {
  Bitmap runs = Bitmap::white(page.width, page.height);
  for_each_run(page, [&](int y, int left, int right) {
    if (right - left >= length) {
      set_black(runs, y, left, right);
    }
  });
  return runs;
}

Bitmap tall_runs(Bitmap page, int length) {
  const size_t count = page.words.size();
  for (int done = 1; done < length; done *= 2) {
    const size_t shift = std::min<size_t>(std::min(done, length - done) * page.row_words(), count);
    for (size_t i = 0; i + shift < count; ++i) {
      page.words[i] &= page.words[i + shift];
    }
    std::fill(page.words.end() - static_cast<int64_t>(shift), page.words.end(), 0);
  }
  spread_down(page, length);
  return page;
}

Bitmap thickened(Bitmap page, int x, int y) {
  if (x > 0) {
    Bitmap wider = Bitmap::white(page.width, page.height);
    for_each_run(page, [&](int row, int left, int right) {
      set_black(wider, row, std::max(left - x, 0), std::min(right + x, static_cast<int>(page.width)));
    });
    page = std::move(wider);
  }
  const auto pitch = static_cast<size_t>(page.row_words());
  for (int step = 0; step < y; ++step) {
    for (size_t i = 0; i + pitch < page.words.size(); ++i) {
      page.words[i] |= page.words[i + pitch];
    }
  }
  spread_down(page, y + 1);
  return page;
}

Bitmap united(Bitmap page, const Bitmap &other) {
  std::transform(page.words.begin(), page.words.end(), other.words.begin(), page.words.begin(),
                 std::bit_or());
  return page;
}

Bitmap without(Bitmap page, const Bitmap &other) {
  std::transform(page.words.begin(), page.words.end(), other.words.begin(), page.words.begin(),
                 [](uint64_t word, uint64_t gone) { return word & ~gone; });
  return page;
}

}  // namespace gpuimg::layout
