#include "ocr/second_opinion.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "ocr/layout/boxes.hpp"
#include "ocr/layout/line_shapes.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

constexpr double kDoubtful = 85;  // confidence
constexpr double kSurenessOfPrint = 0.6;
constexpr double kMostShare = 0.15;         // of the length of all lines
constexpr double kAlwaysAffordable = 1000;  // pixels
constexpr double kCheaperBy = 0.3;          // nats
constexpr float kCloserBy = 0.05F;          // of the strip's height, above and below

using Words = std::span<const Word>;

// The words [first, end) of a line, with their ink.
TextLine other_cut(const ReadLine &line, size_t first, size_t end) {
  constexpr double kMarginBeside = 0.1;  // x-heights
  const double from = first > 0 ? parting(line, first) : -HUGE_VAL;
  const double to = end < line.reading.words.size() ? parting(line, end) : HUGE_VAL;
  TextLine place = line.place;
  std::erase_if(place.marks, [&](const Box &mark) {
    const double x = layout::rect_of(mark).centre_x();
    return x < from || x >= to;
  });
  if (!place.marks.empty()) {
    const layout::Rect ink = layout::ink_box(place).grown(std::max(kMarginBeside * place.x_height, 1.0), 0);
    layout::set_ends(place, ink.left, ink.right);
  }
  const float height = place.above + place.below;
  place.above -= kCloserBy * height;
  place.below -= kCloserBy * height;
  return place;
}

bool are_same(const Word &a, const Word &b) {
  constexpr int32_t kSlack = 3;  // steps
  return a.text == b.text && std::abs(a.first_step() - b.first_step()) <= kSlack;
}

double cost_of(Words words) {
  double cost = 0;
  for (const Word &word : words) {
    cost += word.cost;
  }
  return cost;
}

bool is_better(Words other, Words own) {
  return !other.empty() && cost_of(other) + kCheaperBy < cost_of(own) &&
         std::all_of(own.begin(), own.end(),
                     [&](const Word &word) { return word.language == other[0].language; });
}

// Between the words on which two readings agree, takes the cheaper. An end that is not at a space may have
// cut a character, and stays.
std::vector<Word> choose_words(Words own, Words other, bool starts_at_space, bool ends_at_space) {
  std::vector<Word> chosen;
  for (bool is_whole = starts_at_space;; is_whole = true) {
    auto match = other.end();
    const auto agreed = std::find_if(own.begin(), own.end(), [&](const Word &word) {
      match =
          std::find_if(other.begin(), other.end(), [&](const Word &each) { return are_same(word, each); });
      return match != other.end();
    });
    const Words before(own.begin(), agreed);
    const Words instead(other.begin(), match);
    const bool changes = is_whole && (agreed != own.end() || ends_at_space) && is_better(instead, before);
    const Words taken = changes ? instead : before;
    chosen.insert(chosen.end(), taken.begin(), taken.end());
    if (agreed == own.end()) {
      return chosen;
    }
    chosen.push_back(match->confidence > agreed->confidence ? *match : *agreed);
    chosen.back().follows_space = (changes ? match : agreed)->follows_space;
    own = {agreed + 1, own.end()};
    other = {match + 1, other.end()};
  }
}

}  // namespace

// On a poor page, only the most doubtful parts.
SecondOpinion::SecondOpinion(const std::vector<ReadLine> &lines, const Language &language)
    : language_(language) {
  if (language.script() == "Latin" || language.writing().letters == Writing::Letters::square) {
    return;
  }
  double width = kAlwaysAffordable;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].reading.sureness >= kSurenessOfPrint) {
      width += kMostShare * static_cast<double>(lines[i].place.width);
      add_parts(i, lines[i]);
    }
  }
  std::stable_sort(parts_.begin(), parts_.end(),
                   [](const Part &a, const Part &b) { return a.confidence < b.confidence; });
  auto end = parts_.begin();
  for (; end != parts_.end() && width > 0; ++end) {
    width -= static_cast<double>(end->place.width);
  }
  parts_.erase(end, parts_.end());
}

// A part reaches the strip's height beyond its doubtful words, for the network to know their context.
void SecondOpinion::add_parts(size_t index, const ReadLine &line) {
  struct Span {
    size_t first = 0;
    size_t end = 0;
    double confidence = 0;
  };
  const std::vector<Word> &words = line.reading.words;
  const auto are_near = [&](int32_t left, int32_t right) {
    return x_of_step(line.strip, right) - x_of_step(line.strip, left) < line.place.above + line.place.below;
  };
  std::vector<Span> spans;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i].confidence >= kDoubtful || words[i].language != &language_) {
      continue;
    }
    Span span{i, i + 1, words[i].confidence};
    while (span.first > 0 && are_near(words[span.first].first_step(), words[i].first_step())) {
      --span.first;
    }
    while (span.end < words.size() && are_near(words[i].last_step(), words[span.end - 1].last_step())) {
      ++span.end;
    }
    if (!spans.empty() && span.first <= spans.back().end) {
      spans.back() = {spans.back().first, span.end, std::min(spans.back().confidence, span.confidence)};
    } else {
      spans.push_back(span);
    }
  }
  for (const Span &span : spans) {
    if (TextLine place = other_cut(line, span.first, span.end); !place.marks.empty()) {
      parts_.push_back({index, span.confidence, std::move(place)});
    }
  }
}

std::vector<ReadLine> SecondOpinion::parts() const {
  std::vector<ReadLine> lines;
  lines.reserve(parts_.size());
  for (const Part &part : parts_) {
    lines.push_back({part.place});
  }
  return lines;
}

void SecondOpinion::merge(std::vector<ReadLine> read, std::vector<ReadLine> &lines) const {
  for (size_t i = 0; i < read.size(); ++i) {
    ReadLine &line = lines[parts_[i].line];
    std::vector<Word> &words = line.reading.words;
    const auto first_from = [&](int64_t x) {
      return std::find_if(words.begin(), words.end(), [&](const Word &word) {
        return x_of_step(line.strip, (word.first_step() + word.last_step() + 1) / 2.0) >=
               static_cast<double>(x);
      });
    };
    const auto first = first_from(read[i].place.left);
    const auto end = first_from(read[i].place.left + read[i].place.width);
    if (first == end) {
      continue;
    }
    for (Word &word : read[i].reading.words) {
      move_steps(word.steps, read[i].strip, line.strip);
    }
    std::vector<Word> chosen =
        choose_words({first, end}, read[i].reading.words, first == words.begin() || first->follows_space,
                     end == words.end() || end->follows_space);
    chosen.front().follows_space = first->follows_space;
    words.insert(words.erase(first, end), chosen.begin(), chosen.end());
  }
}

}  // namespace gpuimg
