#include "ocr/structure/side_captions.hpp"

#include <optional>

#include "ocr/structure/passages.hpp"

namespace gpuimg::structure {
namespace {

// In ems.
constexpr double kNarrowestGutter = 0.8;
constexpr double kWidestLeading = 1.8;
constexpr double kUnderPicture = 3;

// As "Figure 2: Boats" does, or "(b) Boats" under a picture.
bool opens_caption(const LevelPage &page, std::span<const int> words) {
  constexpr size_t kTellingWords = 3;
  const Word &first = page.words[words[0]];
  if (marker_of(first.text()) != Marker::label) {
    return words.size() > 1 && count_letters(first.text()) > 0 &&
           starts_caption(text_of(page, words.first(std::min(words.size(), kTellingWords))));
  }
  return std::any_of(page.pictures.begin(), page.pictures.end(), [&](const Area &picture) {
    return Span{0, kUnderPicture * first.em}.holds(first.y - picture.y.to) &&
           picture.x.grown(first.em).overlap(first.ink.x) > 0;
  });
}

// The white between a caption that starts the first line and another in the same row.
std::optional<Span> gutter_after_caption(const LevelPage &page, std::span<const Line> lines) {
  std::vector<int> row = lines[0].words;
  if (lines.size() > 1 && std::abs(lines[1].y - lines[0].y) < kSameHeight * lines[0].em) {
    row.insert(row.end(), lines[1].words.begin(), lines[1].words.end());
  }
  for (size_t i = 1; i < row.size(); ++i) {
    const Span white{page.words[row[i - 1]].ink.x.to, page.words[row[i]].ink.x.from};
    if (white.length() > kNarrowestGutter * lines[0].em && opens_caption(page, std::span(row).subspan(i))) {
      return white;
    }
  }
  return std::nullopt;
}

// What a line leaves of the white between two captions.
Span narrowed(const LevelPage &page, const Line &line, Span white) {
  for (const int index : line.words) {
    if (const Span &x = page.words[index].ink.x; x.overlap(white) > 0) {
      white = x.from - white.from > white.to - x.to ? Span{white.from, x.from} : Span{x.to, white.to};
    }
  }
  return white;
}

}  // namespace

void part_captions(const LevelPage &page, std::vector<Line> &lines) {
  for (auto first = lines.begin(); first != lines.end(); ++first) {
    if (page.words[first->words[0]].is_turned || !opens_caption(page, first->words)) {
      continue;
    }
    std::optional<Span> white = gutter_after_caption(page, {first, lines.end()});
    if (!white) {
      continue;
    }
    auto end = first + 1;
    for (Span heights{first->y - kSameHeight * first->em, first->y + kWidestLeading * first->em};
         end != lines.end() && heights.holds(end->y); ++end) {
      const Span rest = narrowed(page, *end, *white);
      if (rest.length() < kNarrowestGutter * first->em) {
        break;
      }
      white = rest;
      heights.to = std::max(heights.to, end->y + kWidestLeading * first->em);
    }
    std::vector<Line> parts;
    for (const bool is_right : {false, true}) {
      for (const Line &line : std::span(first, end)) {
        std::vector<int> words = line.words;
        std::erase_if(words,
                      [&](int word) { return (page.words[word].ink.x.from > white->middle()) != is_right; });
        if (!words.empty()) {
          parts.push_back(part_of(page, line, words));
        }
      }
    }
    first = lines.insert(lines.erase(first, end), parts.begin(), parts.end());
  }
}

}  // namespace gpuimg::structure
