// How well lines were read. Lengths count characters, and a Chinese or Japanese one as two.
#pragma once

#include "ocr/recognition/page_text.hpp"

namespace gpuimg {

// Words that are right have a confidence of about 90, and those read upside down or from noise under 50.
constexpr double kSureWord = 70;
// A line with many signs has unsure words even if it was read well. Its sureness is then about 0.85, and
// under 0.75 the wrong way up.
constexpr double kSurenessWithSigns = 0.8;
constexpr int64_t kLongLine = 20;

struct Legibility {
  int64_t text = 0;
  int64_t text_in_long_lines = 0;
  int64_t sure_text = 0;  // in words of high confidence
  double score = 0;       // grows with both the text and its confidence; about 1 for a sure letter
  double sureness = 0;    // of the lines, by their lengths
};

Legibility legibility_of(std::span<const ReadLine> lines);
double score_of(const Word &word);

inline bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

bool is_digit_of_any_script(char32_t character);
// A vowel sign or an accent counts as a letter.
bool is_letter_or_digit(char32_t character);
int64_t length_of(std::string_view text);
int64_t length_of(const LineReading &reading);
// With digits.
int64_t letters_in(std::string_view text);
int64_t letters_in(const LineReading &reading);
// Of the line's words, by their lengths.
double confidence_of(const LineReading &reading);
// Sure, and too long to have been read from a stain by chance.
bool is_real(const Word &word);

// Calls visit(pieces) for the pieces of each line.
template <class Visit>
void for_each_line(std::span<ReadLine> pieces, const Visit &visit) {
  for (size_t first = 0, end = 1; first < pieces.size(); first = end++) {
    while (end < pieces.size() && pieces[end].place.continues_line) {
      ++end;
    }
    visit(pieces.subspan(first, end - first));
  }
}

}  // namespace gpuimg
