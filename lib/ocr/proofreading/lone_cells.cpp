#include <algorithm>
#include <string>

#include "ocr/layout/boxes.hpp"
#include "ocr/layout/lone_dashes.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/proofreading/mending.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

// In heights of a capital.
constexpr double kLowestDash = 0.2;  // of its middle
constexpr double kHighestDash = 0.7;
constexpr double kLongestHyphen = 0.6;
constexpr double kLongestEnDash = 0.95;
constexpr double kLetterHeight = 0.9;

constexpr size_t kMostDashes = 3;

bool is_dashes(const TextLine &line) {
  const double capital = line.x_height + line.ascent;
  return line.marks.size() <= kMostDashes &&
         std::all_of(line.marks.begin(), line.marks.end(), [&](const Box &box) {
           const layout::Rect mark = layout::rect_of(box);
           const double rise = line.baseline_at(mark.centre_x()) - mark.centre_y();
           return layout::has_shape_of_dash(mark, kLetterHeight * capital) && rise >= kLowestDash * capital &&
                  rise <= kHighestDash * capital;
         });
}

Word word_of_dashes(const ReadLine &piece, const Word &neighbour) {
  Word word{.confidence = neighbour.confidence, .language = neighbour.language};
  for (const Box &mark : piece.place.marks) {
    const double length = static_cast<double>(mark.width) / (piece.place.x_height + piece.place.ascent);
    word.text += length <= kLongestHyphen ? "-" : length <= kLongestEnDash ? "–" : "—";
    word.steps.resize(word.text.size(),
                      static_cast<int32_t>(step_of_x(piece.strip, layout::rect_of(mark).centre_x())));
  }
  return word;
}

void mend_dashes(std::span<ReadLine> pieces) {
  const auto cell = std::find_if(pieces.begin(), pieces.end(), [](const ReadLine &piece) {
    return letters_in(piece.reading) > 0 && !is_dashes(piece.place);
  });
  for (ReadLine &piece : cell == pieces.end() ? std::span<ReadLine>() : pieces) {
    if (is_dashes(piece.place)) {
      piece.reading.words = {word_of_dashes(piece, cell->reading.words.front())};
    }
  }
}

// By itself, nothing shows the network how tall a zero is. But an o is about as wide as it is tall.
void mend_zeros(std::span<ReadLine> pieces) {
  constexpr double kWidestZero = 0.75;  // of its height
  const bool has_numbers = std::any_of(pieces.begin(), pieces.end(), [](const ReadLine &piece) {
    return std::any_of(piece.reading.words.begin(), piece.reading.words.end(), [](const Word &word) {
      return std::any_of(word.text.begin(), word.text.end(), is_digit);
    });
  });
  for (ReadLine &piece : has_numbers ? pieces : std::span<ReadLine>()) {
    const std::vector<Box> &marks = piece.place.marks;
    if (marks.size() == 1 && piece.reading.words.size() == 1 && piece.reading.words[0].text == "o" &&
        static_cast<double>(marks[0].width) <= kWidestZero * static_cast<double>(marks[0].height)) {
      piece.reading.words[0].text = "0";
    }
  }
}

}  // namespace

void mend_lone_cells(std::span<ReadLine> lines) {
  for_each_line(lines, mend_dashes);
  for_each_line(lines, mend_zeros);
}

}  // namespace gpuimg
