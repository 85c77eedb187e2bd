#include "ocr/proofreading.hpp"

#include <cmath>
#include <string_view>

#include "core/quantile.hpp"
#include "ocr/layout/scan.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

// Words that are right have a confidence of about 90, and those read upside down or from noise under 50.
constexpr double kConfidenceOfPrint = 80;
constexpr double kSureWord = 70;
constexpr double kLeastConfidence = 58;
constexpr double kWorthlessWord = 50;
// Lines of print, even with misread words, have a sureness of 0.8 to 0.9.
constexpr double kSurenessOfPrint = 0.8;
constexpr double kLeastSureness = 0.72;
constexpr double kSurenessOfGuesses = 0.5;
constexpr double kSurenessBelowPage = 0.12;
constexpr int64_t kLongLine = 20;  // bytes
constexpr int64_t kMuchNoise = 5;  // lines
constexpr int64_t kBlur = 2;       // pixels from a mark to clean paper

bool is_letter_or_digit(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  constexpr unsigned char kLeadOfPunctuation = 0xE2;  // U+2000 to U+2FFF
  return (code >= '0' && code <= '9') || ((code | 0x20) >= 'a' && (code | 0x20) <= 'z') ||
         (code > 0xC2 && code != kLeadOfPunctuation);
}

int64_t length_of(const LineReading &reading) {
  int64_t length = 0;
  for (const Word &word : reading.words) {
    length += std::ssize(word.text);
  }
  return length;
}

// Of the line's words, by their lengths.
double confidence_of(const LineReading &reading) {
  double sum = 0;
  for (const Word &word : reading.words) {
    sum += word.confidence * static_cast<double>(word.text.size());
  }
  return sum / static_cast<double>(std::max<int64_t>(length_of(reading), 1));
}

bool has_letters(const LineReading &reading) {
  return std::any_of(reading.words.begin(), reading.words.end(), [](const Word &word) {
    return std::any_of(word.text.begin(), word.text.end(), is_letter_or_digit);
  });
}

// A long line is judged beside the page's better ones, so that poor print is still given as it was read.
bool is_noise(const LineReading &reading, double page_sureness) {
  if (!has_letters(reading)) {
    return confidence_of(reading) < kSureWord;
  }
  return reading.sureness < kLeastSureness && confidence_of(reading) < kLeastConfidence &&
         (length_of(reading) < kLongLine ||
          reading.sureness < std::max(page_sureness - kSurenessBelowPage, kSurenessOfGuesses));
}

// Of one line; returns how many. In a table's row, a cell that is hard to read keeps its place.
int64_t drop_noisy_pieces(std::span<ReadLine> pieces, double page_sureness) {
  const auto is_noisy = [&](const ReadLine &piece) { return is_noise(piece.reading, page_sureness); };
  const int64_t noisy = std::count_if(pieces.begin(), pieces.end(), is_noisy);
  const bool is_table_row = std::ssize(pieces) - noisy >= std::max<int64_t>(noisy, 3);
  int64_t dropped = 0;
  for (ReadLine &piece : pieces) {
    if (is_noisy(piece) && !(is_table_row && has_letters(piece.reading))) {
      piece.reading.words.clear();
      ++dropped;
    }
  }
  return dropped;
}

bool has_a_real_word(const ReadLine &line) {
  return length_of(line.reading) >= kLongLine ||
         std::any_of(line.reading.words.begin(), line.reading.words.end(),
                     [](const Word &word) { return word.text.size() >= 3 && word.confidence >= kSureWord; });
}

// The darkest and the lightest of a mark and a margin around it; a negative one leaves out its rim.
std::pair<int, int> greys_of(const Box &mark, int64_t margin, const Scan &page) {
  const View shape = layout::shape_of(page);
  const int64_t right = std::min(mark.left + mark.width + margin, shape.width);
  const int64_t bottom = std::min(mark.top + mark.height + margin, shape.height);
  std::pair<int, int> greys(layout::kWhite, 0);
  for (int64_t y = std::max<int64_t>(mark.top - margin, 0); y < bottom; ++y) {
    for (int64_t x = std::max<int64_t>(mark.left - margin, 0); x < right; ++x) {
      const int grey = std::visit([&](const auto &pixels) { return layout::grey_at(pixels, x, y); }, page);
      greys = {std::min(greys.first, grey), std::max(greys.second, grey)};
    }
  }
  return greys;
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
void drop_show_through(std::span<ReadLine> lines, const PageLayout &layout, const Scan &page) {
  const auto best = std::max_element(lines.begin(), lines.end(), [](const ReadLine &a, const ReadLine &b) {
    return legibility_of({&a, 1}).score < legibility_of({&b, 1}).score;
  });
  const double least_contrast = 0.6 * contrast_of(layout.lines[best - lines.begin()], page);
  for (size_t i = 0; i < lines.size(); ++i) {
    LineReading &reading = lines[i].reading;
    if (!reading.words.empty() && reading.sureness < kSurenessOfPrint &&
        confidence_of(reading) < kConfidenceOfPrint && contrast_of(layout.lines[i], page) < least_contrast) {
      reading.words.clear();
    }
  }
}

struct LowMarks {
  int dots = 0;
  int commas = 0;  // and whatever else is no dot
};

// The small marks at the baseline that begin in [left, right). A comma is taller than wide, or hangs below.
LowMarks low_marks_in(const TextLine &line, double left, double right) {
  constexpr double kLeastXHeight = 12;  // in pixels; smaller print does not show the difference
  const double size = line.x_height;
  LowMarks found;
  auto mark = std::partition_point(line.marks.begin(), line.marks.end(),
                                   [&](const Box &box) { return static_cast<double>(box.left) < left; });
  for (; size >= kLeastXHeight && mark != line.marks.end() && static_cast<double>(mark->left) < right;
       ++mark) {
    const auto height = static_cast<double>(mark->height);
    const auto width = static_cast<double>(mark->width);
    const double depth = static_cast<double>(mark->top) + height - line.baseline_at(left);
    if (height - depth <= size / 2 && height > 0.15 * size) {
      ++(depth > 0.15 * size || height > 1.25 * width || width > 1.5 * height ? found.commas : found.dots);
    }
  }
  return found;
}

bool is_stop_or_comma(char byte) {
  return byte == '.' || byte == ',';
}

// Whether the line starts with a round or square blot that floats above the baseline. Few languages' networks
// know a bullet, and they read it as any of several signs.
bool starts_with_bullet(const TextLine &line, const Scan &page) {
  const Box &mark = line.marks.front();
  const auto height = static_cast<double>(mark.height);
  const double rise =
      line.baseline_at(static_cast<double>(mark.left)) - static_cast<double>(mark.top) - height / 2;
  if (height < std::max(0.35 * line.x_height, 5.0) || height > 1.1 * line.x_height ||
      5 * std::abs(mark.width - mark.height) > mark.height || rise < 0.4 * line.x_height ||
      rise > 0.9 * line.x_height || (line.marks.size() > 1 && line.marks[1].left < mark.left + mark.width)) {
    return false;
  }
  const auto [dark, light] = greys_of(mark, kBlur, page);
  return 2 * greys_of(mark, -mark.height / 4, page).second < dark + light;
}

// Only next to a word: two apostrophes on their own may be meant.
void join_quotes(std::string &word) {
  struct Pair {
    std::string_view singles;
    std::string_view joined;
  };
  constexpr std::array<Pair, 7> kPairs{
      {{"''", "\""}, {"‘‘", "“"}, {"‘'", "“"}, {"'‘", "“"}, {"’’", "”"}, {"’'", "”"}, {"'’", "”"}}};
  const auto is_prose = [](char byte) {
    return is_letter_or_digit(byte) || std::string_view(".,;!?").find(byte) != std::string_view::npos;
  };
  for (const auto &[singles, joined] : kPairs) {
    const size_t at = word.find(singles);
    const size_t end = at + singles.size();
    if (at != std::string::npos && (singles != "''" || (at > 0 && is_prose(word[at - 1])) ||
                                    (end < word.size() && is_letter_or_digit(word[end])))) {
      word.replace(at, singles.size(), joined);
    }
  }
}

}  // namespace

Legibility legibility_of(std::span<const ReadLine> lines) {
  Legibility total;
  for (const ReadLine &line : lines) {
    const int64_t length = length_of(line.reading);
    total.text += length;
    total.text_in_long_lines += length >= kLongLine ? length : 0;
    for (const Word &word : line.reading.words) {
      total.sure_text += word.confidence >= kSureWord ? std::ssize(word.text) : 0;
      const auto letters = std::count_if(word.text.begin(), word.text.end(), is_letter_or_digit);
      total.score += static_cast<double>(letters) * std::max(word.confidence / kWorthlessWord - 1, 0.0);
    }
  }
  return total;
}

void drop_noise(std::span<ReadLine> lines, const PageLayout &layout, const Scan &page) {
  std::vector<double> surenesses;
  for (const ReadLine &line : lines) {
    surenesses.insert(surenesses.end(), line.reading.words.size(), line.reading.sureness);
  }
  const double page_sureness = quantile(surenesses, 0.75);
  int64_t dropped = 0;
  for (size_t first = 0, end = 1; first < lines.size(); first = end++) {
    while (end < lines.size() && layout.lines[end].continues_line) {
      ++end;
    }
    dropped += drop_noisy_pieces(lines.subspan(first, end - first), page_sureness);
  }
  // Among much noise and no words, a few marks look like letters by chance.
  if (dropped >= kMuchNoise && 2 * dropped > std::ssize(lines) &&
      std::none_of(lines.begin(), lines.end(), has_a_real_word)) {
    for (ReadLine &line : lines) {
      line.reading.words.clear();
    }
  }
  if (std::holds_alternative<Image>(page) && !lines.empty()) {
    drop_show_through(lines, layout, page);
  }
}

void mend_punctuation(const TextLine &line, const Scan &page, ReadLine &read) {
  if (std::vector<Word> &words = read.reading.words; words.size() > 1 && !line.marks.empty()) {
    const Box &mark = line.marks.front();
    if (words[0].first_step == words[0].last_step && words[1].follows_space &&
        x_of_step(read.strip, words[0].first_step) < static_cast<double>(mark.left + 2 * mark.width) &&
        starts_with_bullet(line, page)) {
      words[0].text = "•";
    }
  }
  for (Word &word : read.reading.words) {
    std::string &text = word.text;
    if (text.ends_with(',')) {
      const double x = x_of_step(read.strip, word.last_step + 0.5);
      const LowMarks marks = low_marks_in(line, x - line.x_height, x + 0.7 * line.x_height);
      text.back() = marks.dots == 1 && marks.commas == 0 ? '.' : ',';
    }
    if (text.size() > 2 && is_stop_or_comma(text[0]) && is_stop_or_comma(text[1]) &&
        is_letter_or_digit(text[2])) {
      const double x = x_of_step(read.strip, word.first_step + 0.5);
      if (low_marks_in(line, x - line.x_height, x + line.x_height).commas > 0) {
        text.replace(0, 2, "„");
      }
    }
    if (text.find_first_of("'\xE2") != std::string::npos) {
      join_quotes(text);
    }
  }
}

}  // namespace gpuimg
