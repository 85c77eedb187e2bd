#include "ocr/page_turns.hpp"

#include <algorithm>
#include <vector>

namespace gpuimg {
namespace {

// Another way up must score this much better, since a few marks can be read any way up.
constexpr double kBetterTurn = 1.5;
constexpr double kBetterTurnByLetters = 2;
constexpr double kScoreBeyondChance = 30;
// Noise forms a letter by chance among some hundred thousand blobs, whichever way up it is.
constexpr int64_t kMostBlobsALetter = 20'000;
// A drawing reads as so many scraps, for each character of the text beside it. More may be text on its side.
constexpr int64_t kMostScraps = 3;
constexpr int64_t kLongText = 200;

Legibility scaled(const Legibility &sample, int64_t all, int64_t read) {
  return {sample.text * all / read, sample.text_in_long_lines * all / read, sample.sure_text * all / read,
          sample.score * static_cast<double>(all) / static_cast<double>(read), sample.sureness};
}

}  // namespace

std::vector<ReadLine *> sample_of(const std::vector<ReadLine *> &lines, size_t stride) {
  constexpr size_t kFarLonger = 4;
  const auto marks_of = [](const ReadLine *line) { return line->place.marks.size(); };
  std::vector<ReadLine *> sample;
  for (size_t first = 0; first < lines.size(); first += stride) {
    const std::span group = std::span(lines).subspan(first, std::min(stride, lines.size() - first));
    ReadLine *middle = group[group.size() / 2];
    ReadLine *longest =
        *std::max_element(group.begin(), group.end(),
                          [&](const ReadLine *a, const ReadLine *b) { return marks_of(a) < marks_of(b); });
    sample.push_back(
        marks_of(longest) >= std::max<size_t>(kLongLine, kFarLonger * marks_of(middle)) ? longest : middle);
  }
  return sample;
}

TurnMeasures measure_turn(std::span<const ReadLine> lines, int64_t blobs, const Writing &writing) {
  int64_t read = 0;
  int64_t sure_in_long_lines = 0;
  for (const ReadLine &line : lines) {
    const Legibility own = legibility_of({&line, 1});
    read += line.strip.steps > 0 ? 1 : 0;
    sure_in_long_lines += own.text_in_long_lines > 0 ? own.sure_text : 0;
  }
  read = std::max<int64_t>(read, 1);
  return {scaled(legibility_of(lines), std::ssize(lines), read),
          sure_in_long_lines * std::ssize(lines) / read, blobs, writing};
}

bool PageTurns::judge(const TurnMeasures &found) {
  const Legibility &all = found.all;
  const bool is_text = 3 * all.sure_text >= all.text || all.score >= kScoreBeyondChance;
  if (best_ && !(is_text && all.score > kBetterTurn * best_->all.score + kBetterTurnByLetters)) {
    return false;
  }
  best_ = found;
  return true;
}

bool PageTurns::has_level_lines() const {
  return (first_ % 2 == 0 || best_->writing.is_vertical) &&
         2 * best_->all.text_in_long_lines > best_->all.text;
}

// Columns on their side are level lines too, and the first attempt took those for rows.
bool PageTurns::may_be_crosswise() const {
  constexpr double kSurenessOfPoorPrint = 0.75;
  return has_both_directions_ && first_ % 2 == 0 && best_->writing.letters == Writing::Letters::square &&
         best_->all.sureness < kSurenessOfPoorPrint;
}

bool PageTurns::reads_badly() const {
  const Legibility &all = best_->all;
  const int64_t in_long_lines = all.text_in_long_lines;
  if (in_long_lines >= 2 * kLongLine && 3 * best_->sure_in_long_lines >= 2 * in_long_lines &&
      all.text - in_long_lines <= kMostScraps * in_long_lines) {
    return false;
  }
  if (best_->writing.has_signs()) {
    return (all.sureness < kSurenessWithSigns && 3 * all.sure_text < 2 * all.text) ||
           10 * all.sure_text < all.text;
  }
  // Hardly a Chinese character is sure the wrong way up.
  const bool is_square = best_->writing.letters == Writing::Letters::square;
  return (is_square && has_level_lines() && in_long_lines >= kLongText ? 3 : 2) * all.sure_text < all.text;
}

std::optional<int> PageTurns::next() const {
  const int opposite = (first_ + 2) % 4;
  std::vector<int> turns{opposite};
  if (!has_level_lines()) {
    // Without long lines, a page that seemed to lie on its side may only have a drawing.
    const bool is_likely_upright = first_ % 2 == 1 && best_->all.text_in_long_lines == 0;
    turns = {is_likely_upright ? 0 : opposite, opposite, (first_ + 1) % 4, (first_ + 3) % 4};
  } else if (may_be_crosswise()) {
    turns.push_back(first_);
  }
  const auto untried =
      std::find_if(turns.begin(), turns.end(), [&](int turn) { return !is_tried_.at(turn); });
  return untried == turns.end() ? std::nullopt : std::optional(*untried);
}

bool PageTurns::wants_another() const {
  return reads_badly() && best_->blobs <= kMostBlobsALetter * best_->all.text && next();
}

bool PageTurns::may_glance() const {
  return has_level_lines() && !best_->writing.has_signs() && !may_be_crosswise();
}

int PageTurns::take_next() {
  const int turn = next().value_or(first_);
  is_tried_.at(turn) = true;
  return turn;
}

}  // namespace gpuimg
