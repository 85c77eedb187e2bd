#include "ocr/line_reading.hpp"

#include "ocr/layout/line_shapes.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/recognition/strip.hpp"
#include "ocr/recognition/word_choice.hpp"

namespace gpuimg {
namespace {

// Tuned networks read small print better from a closer strip. This gives the share of the strip's height to
// take off each side.
double needless_margin(const TextLine &line) {
  constexpr double kMost = 0.2;  // x-heights
  // In pixels: the x-heights up to which all of that goes, and from which nothing does.
  constexpr double kSmall = 4;
  constexpr double kLarge = 12;
  const double smallness = std::clamp((kLarge - line.x_height) / (kLarge - kSmall), 0.0, 1.0);
  const double spare =
      std::max(std::min(line.above - line.x_height - line.ascent, line.below - line.descent), 0.0F);
  return std::min(kMost * smallness * line.x_height, spare) / std::max(line.above + line.below, 1.0F);
}

// Page analysis may miss the faint edge of a first or last letter, so tuned networks get a step more at each
// end. Tiny print, whose strips are costly already, does without.
Strip strip_for_tuned(const TextLine &line, int height, bool inverted) {
  constexpr double kTiny = 8;  // x-height in pixels
  Strip strip = strip_of(line, height, inverted, -needless_margin(line));
  if (line.x_height >= kTiny) {
    strip.left = static_cast<i32>(std::lround(x_of_step(strip, -1)));
    strip.steps += 2;
  }
  return strip;
}

// For a low network of a square script, whose characters must fill the strip to be legible.
Strip close_strip_of(const TextLine &line, int height, bool inverted) {
  constexpr double kMostMarks = 0.9;
  // In heights of the ink. Marks that reach further than these beyond most others touch the next line.
  constexpr double kHighestAccent = 0.12;
  constexpr double kDeepestTail = 0.3;
  constexpr double kMargin = 0.1;  // as in models/recipe/chinese/drawing.py
  constexpr double kBlur = 0.5;    // pixels, by which marks reach beyond their ink
  if (line.marks.empty()) {
    return strip_of(line, height, inverted, 0);
  }
  const auto [usual_rise, usual_drop] = layout::reach_of_ink(line, kMostMarks);
  const auto [highest, deepest] = layout::reach_of_ink(line, 1);
  const double usual = usual_rise + usual_drop;
  const double rise = std::min(highest, usual_rise + kHighestAccent * usual);
  const double drop = std::min(deepest, usual_drop + kDeepestTail * usual);
  const double margin = kMargin * (rise + drop) - kBlur;
  return strip_of({.left = line.left,
                   .width = line.width,
                   .baseline = line.baseline,
                   .above = static_cast<float>(rise + margin),
                   .below = static_cast<float>(drop + margin)},
                  height, inverted, 0);
}

}  // namespace

LineReadings::LineReadings(std::vector<ReadLine *> lines, Languages &languages, Plan plan, bool inverted,
                           std::vector<WantedLine> &wanted)
    : lines_(std::move(lines)), languages_(languages), plan_(plan), inverted_(inverted) {
  ask(0, plan == Plan::find_likeliest ? languages.size() : 1, wanted);
}

// Language by language.
void LineReadings::ask(size_t first_language, size_t end_language, std::vector<WantedLine> &wanted) {
  constexpr double kMoreMargin = 0.1;
  constexpr int kLeastRoomyHeight = 36;  // pixels
  first_language_ = first_language;
  language_count_ = end_language - first_language;
  for (size_t i = first_language; i < end_language; ++i) {
    const std::shared_ptr<const Network> &network = languages_[i]->network();
    // Strips lie close around a script with signs, and other networks want more white.
    const double more_margin =
        languages_[0]->writing().has_signs() && !languages_[i]->writing().has_signs() ? kMoreMargin : 0;
    const bool is_tuned = !languages_[i]->tuned_network().empty() && !languages_[0]->writing().has_signs();
    const bool is_close =
        languages_[i]->writing().letters == Writing::Letters::square && network->height < kLeastRoomyHeight;
    for (const ReadLine *line : lines_) {
      const Strip strip = is_close   ? close_strip_of(line->place, network->height, inverted_)
                          : is_tuned ? strip_for_tuned(line->place, network->height, inverted_)
                                     : strip_of(line->place, network->height, inverted_, more_margin);
      wanted.push_back({network, strip, {}});
    }
  }
}

void LineReadings::take(std::vector<WantedLine> &wanted) {
  std::vector<ReadLine> read(wanted.size());
  for (size_t i = 0; i < wanted.size(); ++i) {
    read[i].strip = wanted[i].strip;
    read[i].reading = search_line(*languages_[first_language_ + i / lines_.size()],
                                  {wanted[i].steps.get(), static_cast<size_t>(wanted[i].strip.steps)});
  }
  wanted.clear();
  if (plan_ == Plan::find_likeliest) {
    move_best_language_first(read);
  }
  for (size_t i = 0; i < read.size(); ++i) {
    ReadLine &line = *lines_[i % lines_.size()];
    if (first_language_ == 0 && i < lines_.size()) {
      line.strip = read[i].strip;
      line.reading = std::move(read[i].reading);
    } else if (is_doubtful(line)) {
      read[i].place = line.place;
      take_better_words(read[i], line);
    }
  }
  if (first_language_ + language_count_ < languages_.size()) {
    std::erase_if(lines_, [](const ReadLine *line) { return !is_doubtful(*line); });
    ask(1, languages_.size(), wanted);
  }
}

// The earlier of two equals wins. A dictionary that takes any letters for short words, as the Thai one does,
// makes a language score well in a script that it lacks. So a language is out if another is much surer of as
// much text.
void LineReadings::move_best_language_first(std::vector<ReadLine> &read) {
  constexpr double kMuchSurer = 0.05;
  const int64_t count = std::ssize(lines_);
  std::vector<Legibility> all;
  for (int64_t i = 0; i < std::ssize(languages_); ++i) {
    all.push_back(legibility_of({read.data() + i * count, lines_.size()}));
  }
  int64_t best = 0;
  double best_score = 0;
  for (int64_t i = 0; i < std::ssize(all); ++i) {
    const Legibility &own = all[i];
    const bool is_out = std::any_of(all.begin(), all.end(), [&](const Legibility &other) {
      return other.sureness > own.sureness + kMuchSurer && 10 * other.text >= 9 * own.text &&
             other.text_in_long_lines > 0;
    });
    if (!is_out && own.score > best_score) {
      best = i;
      best_score = own.score;
    }
  }
  std::rotate(languages_.begin(), languages_.begin() + best, languages_.begin() + best + 1);
  std::rotate(read.begin(), read.begin() + best * count, read.begin() + (best + 1) * count);
}

std::vector<ReadLine *> language_sample(std::vector<ReadLine> &lines) {
  constexpr int64_t kMostParts = 12;
  constexpr size_t kEnoughMarks = 60;
  const int64_t count = std::ssize(lines);
  std::vector<ReadLine *> sample;
  size_t marks = 0;
  for (int64_t most = 3; most <= kMostParts && marks < kEnoughMarks; most *= 2) {
    const int64_t parts = std::min(most, count);
    sample.clear();
    marks = 0;
    for (int64_t part = 0; part < parts; ++part) {
      sample.push_back(&*std::max_element(
          lines.begin() + part * count / parts, lines.begin() + (part + 1) * count / parts,
          [](const ReadLine &a, const ReadLine &b) { return a.place.width < b.place.width; }));
      marks += sample.back()->place.marks.size();
    }
  }
  return sample;
}

}  // namespace gpuimg
