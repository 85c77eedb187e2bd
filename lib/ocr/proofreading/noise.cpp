#include "ocr/proofreading/noise.hpp"

#include <algorithm>
#include <array>

#include "core/quantile.hpp"
#include "ocr/layout/patterns.hpp"
#include "ocr/proofreading/greys.hpp"
#include "ocr/proofreading/legibility.hpp"

namespace gpuimg {
namespace {

constexpr double kConfidenceOfPrint = 80;
constexpr double kLeastConfidence = 58;
// Lines of print, even with misread words, have a sureness of 0.8 to 0.9.
constexpr double kSurenessOfPrint = 0.8;
constexpr double kLeastSureness = 0.72;
constexpr double kSurenessOfGuesses = 0.5;
constexpr double kSurenessBelowPage = 0.12;
constexpr int64_t kLongestScrap = 3;  // characters
constexpr double kSureScrap = 88;
constexpr int64_t kMuchNoise = 5;           // lines
constexpr int64_t kMostBlobsALetter = 100;  // on a dirty page with only a number
constexpr int64_t kMuchText = 1000;
constexpr double kSureShareOfMirroredPrint = 0.17;
constexpr double kShowThroughContrast = 0.6;  // at most, as a share of the print's
constexpr double kBetterLines = 0.75;         // the quantile of words by whose lines a page is judged

// Stains seldom spell a word of the dictionary.
bool is_mostly_words(const LineReading &reading) {
  constexpr double kSurenessOfWords = 0.55;
  int64_t in_words = 0;
  for (const Word &word : reading.words) {
    const int64_t letters = letters_in(word.text);
    const bool is_word = word.is_known && letters > kLongestScrap + 1 && word.confidence > 0 &&
                         std::none_of(word.text.begin(), word.text.end(), is_digit);
    in_words += is_word ? letters : 0;
  }
  return reading.sureness >= kSurenessOfWords && 2 * in_words >= length_of(reading);
}

// A row of like shapes in a picture reads as one letter over and over.
bool is_pattern(const LineReading &reading) {
  std::array<int64_t, UINT8_MAX + 1> counts{};
  for (const Word &word : reading.words) {
    for (const char byte : word.text) {
      const auto code = static_cast<uint8_t>(byte);
      counts[code] += code <= INT8_MAX && is_letter_or_digit(code) ? 1 : 0;
    }
  }
  return 4 * *std::max_element(counts.begin(), counts.end()) > 3 * letters_in(reading);
}

// Such a word shows that its line is print, even if the rest is in a script that the language cannot read.
bool is_beyond_doubt(const Word &word) {
  return word.is_known && word.confidence >= kSureScrap && letters_in(word.text) > kLongestScrap;
}

// A long line is judged beside the page's better ones, so that poor print is still given as it was read.
bool is_noise(const LineReading &reading, double least_in_long_line) {
  if (letters_in(reading) == 0) {
    const bool is_rule =
        reading.words.size() == 1 && (reading.words[0].text == "|" || reading.words[0].text == "\\");
    return is_rule || confidence_of(reading) < kSureWord;
  }
  if (std::any_of(reading.words.begin(), reading.words.end(), is_beyond_doubt)) {
    return false;
  }
  if (reading.sureness < kLeastSureness && length_of(reading) >= kLongLine && is_pattern(reading)) {
    return true;
  }
  return reading.sureness < kLeastSureness && confidence_of(reading) < kLeastConfidence &&
         !is_mostly_words(reading) &&
         (length_of(reading) < kLongLine || reading.sureness < least_in_long_line);
}

// Of one line; returns how many. In a table's row, a cell that is hard to read keeps its place.
int64_t drop_noisy_pieces(std::span<ReadLine> pieces, double least_in_long_line) {
  const auto is_noisy = [&](const ReadLine &piece) { return is_noise(piece.reading, least_in_long_line); };
  const int64_t noisy = std::count_if(pieces.begin(), pieces.end(), is_noisy);
  const bool is_table_row = std::ssize(pieces) - noisy >= std::max<int64_t>(noisy, 3);
  int64_t dropped = 0;
  for (ReadLine &piece : pieces) {
    if (is_noisy(piece) && !(is_table_row && letters_in(piece.reading) > 0)) {
      piece.reading.words.clear();
      ++dropped;
    }
  }
  return dropped;
}

// The strokes of a drawing read as a letter or two each, with fair confidence but little sureness.
void drop_scraps(std::span<ReadLine> pieces) {
  const auto is_scrap = [](const ReadLine &piece) {
    const LineReading &reading = piece.reading;
    const bool is_stroke =
        piece.place.marks.size() == 1 && length_of(reading) == 1 && reading.words.front().text == "i";
    return is_stroke || (length_of(reading) <= kLongestScrap && reading.sureness < kLeastSureness &&
                         confidence_of(reading) < kSureScrap);
  };
  if (std::none_of(pieces.begin(), pieces.end(),
                   [](const ReadLine &piece) { return length_of(piece.reading) > kLongestScrap; })) {
    for (ReadLine &piece : pieces) {
      if (is_scrap(piece)) {
        piece.reading.words.clear();
      }
    }
  }
}

bool has_a_real_word(const ReadLine &line) {
  return length_of(line.reading) >= kLongLine ||
         std::any_of(line.reading.words.begin(), line.reading.words.end(),
                     [](const Word &word) { return is_real(word) && letters_in(word.text) > kLongestScrap; });
}

// Among much noise, a few marks look like letters by chance.
void drop_all_unless_words(std::span<ReadLine> lines) {
  if (std::none_of(lines.begin(), lines.end(), has_a_real_word)) {
    for (ReadLine &line : lines) {
      line.reading.words.clear();
    }
  }
}

// How much of the paper's light the line's ink takes away, as a median over its marks.
double contrast_of(const TextLine &line, const Scan &page) {
  std::vector<double> contrasts;
  contrasts.reserve(line.marks.size());
  for (const Box &mark : line.marks) {
    const auto [dark, light] = greys_of(mark, kBlur, page);
    contrasts.push_back((light - dark) / (light + 1.0));
  }
  return median(contrasts);
}

// Faint lines must have been read well, as grey print is.
void drop_show_through(std::span<ReadLine> lines, const Scan &page) {
  const auto best = std::max_element(lines.begin(), lines.end(), [](const ReadLine &a, const ReadLine &b) {
    return legibility_of({&a, 1}).score < legibility_of({&b, 1}).score;
  });
  const double least_contrast = kShowThroughContrast * contrast_of(best->place, page);
  std::vector<ReadLine *> faint;
  Legibility all;
  for (ReadLine &line : lines) {
    const LineReading &reading = line.reading;
    if (!reading.words.empty() && reading.sureness < kSurenessOfPrint &&
        confidence_of(reading) < kConfidenceOfPrint && contrast_of(line.place, page) < least_contrast) {
      faint.push_back(&line);
      const Legibility own = legibility_of({&line, 1});
      all = {.text = all.text + own.text, .sure_text = all.sure_text + own.sure_text};
    }
  }
  // Thin print is pale and reads poorly too, but mirrored print has hardly a sure word.
  if (all.text < kMuchText ||
      static_cast<double>(all.sure_text) < kSureShareOfMirroredPrint * static_cast<double>(all.text)) {
    for (ReadLine *line : faint) {
      line->reading.words.clear();
    }
  }
}

}  // namespace

void drop_chance_letters(std::span<ReadLine> lines, int64_t blobs) {
  if (blobs > kMostBlobsALetter * legibility_of(lines).text) {
    drop_all_unless_words(lines);
  }
}

void drop_noise(std::span<ReadLine> lines, const layout::Sheet &sheet) {
  std::vector<double> surenesses;
  for (const ReadLine &line : lines) {
    surenesses.insert(surenesses.end(), line.reading.words.size(), line.reading.sureness);
  }
  // Very small print reads poorly all over, so its long lines are all kept.
  const double least_in_long_line =
      sheet.has_small_print()
          ? 0
          : std::max(quantile(surenesses, kBetterLines) - kSurenessBelowPage, kSurenessOfGuesses);
  for (ReadLine &line : lines) {
    if (line.reading.sureness < kLeastSureness && !line.reading.words.empty() &&
        layout::is_repeated_shape(line.place, line.to_sheet, sheet.ink())) {
      line.reading.words.clear();
    }
  }
  int64_t dropped = 0;
  for_each_line(
      lines, [&](std::span<ReadLine> pieces) { dropped += drop_noisy_pieces(pieces, least_in_long_line); });
  if (dropped >= kMuchNoise && 2 * dropped > std::ssize(lines)) {
    drop_all_unless_words(lines);
  }
  if (dropped >= kMuchNoise) {
    for_each_line(lines, drop_scraps);
  }
  if (std::holds_alternative<Image>(sheet.scan()) && !sheet.has_small_print() && !lines.empty()) {
    drop_show_through(lines, sheet.scan());
  }
}

}  // namespace gpuimg
