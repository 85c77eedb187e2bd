#include "ocr/structure/artwork/scan_artwork.hpp"

#include "core/affine.hpp"
#include "core/quantile.hpp"
#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/ink/dark_on_light.hpp"
#include "ocr/layout/rect_grid.hpp"
#include "ocr/structure/artwork/strip_rules.hpp"
#include "ocr/structure/groups.hpp"
#include "ocr/structure/wording.hpp"

namespace gpuimg::structure {
namespace {

using layout::Blob;
using layout::Rect;

// Without words that stand side by side across a gap, or a caption, there is no table, and no use for rules.
bool may_have_table(const LevelPage &page) {
  constexpr int kLeastGaps = 2;
  constexpr double kWideGap = 1.5;  // ems
  constexpr size_t kFewWords = 4;   // in a line
  int gaps = 0;
  size_t short_lines = 0;
  for (size_t i = 0; i < page.lines.size(); ++i) {
    const Line &line = page.lines[i];
    if (line.words.size() > 1 && names_table(page.words[line.words[0]].text())) {
      return true;
    }
    short_lines += line.words.size() <= kFewWords ? 1 : 0;
    gaps += i > 0 && line.y < page.lines[i - 1].y + line.em / 2 ? 1 : 0;
    for (size_t k = 1; k < line.words.size(); ++k) {
      const Word &word = page.words[line.words[k]];
      const Word &last = page.words[line.words[k - 1]];
      const bool are_numbers = word.is_number && last.is_number;
      gaps += -word.ink.x.overlap(last.ink.x) > (are_numbers ? kWideGap / 2 : kWideGap) * line.em ? 1 : 0;
    }
  }
  return gaps > kLeastGaps || (page.lines.size() > 1 && 2 * short_lines > page.lines.size());
}

std::vector<Box> find_pictures(const layout::Sheet &sheet, double em) {
  constexpr double kSmallest = 3;        // ems
  constexpr double kFillOfFrame = 0.04;  // and of a scanner's border
  constexpr double kRunsOfFrame = 3;     // in a row
  const Rect all = layout::bounds_of(sheet.ink());
  const double scale = std::hypot(sheet.to_input().xx, sheet.to_input().yx);
  std::vector<Box> pictures;
  for (const Blob &blob : sheet.blobs()) {
    if (std::min(blob.box.width(), blob.box.height()) * scale < kSmallest * em) {
      continue;
    }
    const bool is_plain = static_cast<double>(blob.runs) < kRunsOfFrame * blob.box.height();
    if (!is_plain || (blob.fill() > kFillOfFrame && all.holds(blob.box.grown(1, 1)))) {
      pictures.push_back(layout::box_of(layout::mapped(blob.box, sheet.to_input())));
    }
  }
  return pictures;
}

// In small print, many of a table's short entries are not read. Their ink still shows its rows and columns.
std::vector<Area> find_unread(const layout::Sheet &sheet, const LevelPage &page) {
  constexpr double kLowestLetter = 0.4;  // ems
  constexpr double kTallestLetter = 1.2;
  constexpr double kWidestGap = 0.6;
  constexpr double kNarrowestWord = 0.8;
  constexpr double kWidestMark = 5;
  constexpr double kLeastFill = 0.2;  // of its box; a piece of a skewed rule has less
  const Affine to_level = inverse(page.to_input) * sheet.to_input();
  const auto reach = static_cast<int>(kWidestGap * page.em);
  const auto rect_of = [](const Area &area) {
    return Rect{static_cast<int>(area.x.from), static_cast<int>(area.y.from), static_cast<int>(area.x.to) + 1,
                static_cast<int>(area.y.to) + 1};
  };
  const layout::RectGrid words(page.words,
                               [&](const Word &word) { return rect_of(word.ink).grown(reach, 0); });
  std::vector<Rect> marks;
  for (const Blob &blob : sheet.blobs()) {
    const Rect mark = layout::mapped(blob.box, to_level);
    if (!blob.is_amid_specks && blob.fill() > kLeastFill && mark.width() < kWidestMark * page.em &&
        mark.height() > kLowestLetter * page.em && mark.height() < kTallestLetter * page.em &&
        blob.is_like_a_letter() && !words.meets(mark)) {
      marks.push_back(mark);
    }
  }
  const layout::RectGrid grid(marks, [](const Rect &mark) { return mark; });
  Groups groups(marks.size());
  for (size_t i = 0; i < marks.size(); ++i) {
    grid.for_each(marks[i].grown(reach, -marks[i].height() / 3.0), [&](int other) { groups.join(i, other); });
  }
  std::vector<Area> runs;
  for (const std::vector<Rect> &group : groups.gather(marks)) {
    Area run;
    for (const Rect &mark : group) {
      run.include({{1.0 * mark.left, 1.0 * mark.right}, {1.0 * mark.top, 1.0 * mark.bottom}});
    }
    if (run.x.length() > kNarrowestWord * page.em && run.y.length() < kTallestLetter * page.em) {
      runs.push_back(run);
    }
  }
  return runs;
}

// A line's weight is the width of its strokes over its size.
std::vector<Box> find_bold_lines(const layout::Sheet &sheet, const LevelPage &page) {
  constexpr double kBold = 1.27;      // over the weight of the page's lighter lines
  constexpr double kCapitals = 1.12;  // they have more level strokes, which count as wide ones
  constexpr double kLighter = 0.35;   // a quantile
  const Affine to_level = inverse(page.to_input) * sheet.to_input();
  std::vector<Rect> boxes;
  for (const Line &line : page.lines) {
    boxes.push_back({static_cast<int>(line.x.from), static_cast<int>(line.y - line.em / 2),
                     static_cast<int>(line.x.to) + 1, static_cast<int>(line.y + line.em / 2) + 1});
  }
  const layout::RectGrid grid(boxes, [](const Rect &box) { return box; });
  std::vector<std::vector<float>> strokes(boxes.size());
  for (const Blob &blob : sheet.blobs()) {
    if (blob.is_like_a_letter()) {
      const auto x = static_cast<int>(to_level.x(blob.box.centre_x(), blob.box.centre_y()));
      const auto y = static_cast<int>(to_level.y(blob.box.centre_x(), blob.box.centre_y()));
      grid.for_each({x, y, x + 1, y + 1},
                    [&](int i) { strokes[i].push_back(static_cast<float>(blob.stroke_width())); });
    }
  }
  std::vector<double> weights;
  std::vector<double> sample;
  for (size_t i = 0; i < boxes.size(); ++i) {
    const Line &line = page.lines[i];
    const bool has_small_letters = std::any_of(line.words.begin(), line.words.end(),
                                               [&](int word) { return page.words[word].has_small_letter; });
    // The lower quartile, so that a line counts only if nearly all of it is bold.
    weights.push_back(quantile(strokes[i], 0.25) / line.em / (has_small_letters ? 1 : kCapitals));
    sample.insert(sample.end(), line.words.size(), weights.back());
  }
  const double usual = quantile(sample, kLighter);
  std::vector<Box> bold;
  for (size_t i = 0; i < boxes.size(); ++i) {
    for (size_t k = 0; weights[i] > kBold * usual && k < page.lines[i].words.size(); ++k) {
      bold.push_back(page.words[page.lines[i].words[k]].source->box);
    }
  }
  return bold;
}

}  // namespace

std::shared_ptr<const Artwork> find_artwork(const Scan &scan, const StripMeans &means,
                                            const layout::Sheet &sheet, const TextElement &text) {
  LevelPage page = level_page(text, {});
  auto artwork = std::make_shared<Artwork>();
  artwork->pictures = find_pictures(sheet, page.em);
  artwork->bold_text = find_bold_lines(sheet, page);
  if (may_have_table(page)) {
    page.unread = find_unread(sheet, page);
    for (const Area &run : page.unread) {
      artwork->unread.push_back(page.box_of(run));
    }
    const auto *bitmap = std::get_if<Bitmap>(&scan);
    artwork->rules = bitmap != nullptr ? find_rules(strip_means(*bitmap), page) : find_rules(means, page);
  }
  return artwork;
}

std::shared_ptr<const Artwork> find_artwork(Image page, const TextElement &text) {
  const StripMeans means = strip_means(page.view());
  const Scan scan = layout::dark_on_light(std::move(page));
  return find_artwork(scan, means, layout::Sheet(scan, 0), text);
}

}  // namespace gpuimg::structure
