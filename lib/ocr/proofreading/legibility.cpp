#include "ocr/proofreading/legibility.hpp"

#include "core/utf8.hpp"

namespace gpuimg {
namespace {

constexpr double kWorthlessWord = 50;  // confidence
constexpr int64_t kLettersOfARealWord = 3;

template <class Test>
int64_t count_characters(std::string_view text, const Test &test) {
  int64_t count = 0;
  while (!text.empty()) {
    const FirstCharacter first(text);
    const bool is_wide = first.bytes > 2 && utf8proc_charwidth(static_cast<utf8proc_int32_t>(first.code)) > 1;
    count += test(first.code) ? (is_wide ? 2 : 1) : 0;
    text.remove_prefix(first.bytes);
  }
  return count;
}

}  // namespace

bool is_digit_of_any_script(char32_t character) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(character)) == UTF8PROC_CATEGORY_ND;
}

bool is_letter_or_digit(char32_t character) {
  if (character >= U'a' && character <= U'z') {
    return true;
  }
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
  return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_MC) ||
         category == UTF8PROC_CATEGORY_ND;
}

int64_t length_of(std::string_view text) {
  return count_characters(text, [](char32_t) { return true; });
}

int64_t letters_in(std::string_view text) {
  return count_characters(text, is_letter_or_digit);
}

int64_t length_of(const LineReading &reading) {
  int64_t length = 0;
  for (const Word &word : reading.words) {
    length += length_of(word.text);
  }
  return length;
}

int64_t letters_in(const LineReading &reading) {
  int64_t letters = 0;
  for (const Word &word : reading.words) {
    letters += letters_in(word.text);
  }
  return letters;
}

double confidence_of(const LineReading &reading) {
  double sum = 0;
  double total = 0;
  for (const Word &word : reading.words) {
    const auto length = static_cast<double>(length_of(word.text));
    sum += word.confidence * length;
    total += length;
  }
  return sum / std::max(total, 1.0);
}

bool is_real(const Word &word) {
  return word.confidence >= kSureWord && letters_in(word.text) >= kLettersOfARealWord;
}

double score_of(const Word &word) {
  return static_cast<double>(letters_in(word.text)) * std::max(word.confidence / kWorthlessWord - 1, 0.0);
}

Legibility legibility_of(std::span<const ReadLine> lines) {
  Legibility total;
  for (const ReadLine &line : lines) {
    int64_t length = 0;
    for (const Word &word : line.reading.words) {
      const int64_t characters = length_of(word.text);
      length += characters;
      total.sure_text += word.confidence >= kSureWord ? characters : 0;
      total.score += score_of(word);
    }
    total.text += length;
    total.sureness += line.reading.sureness * static_cast<double>(length);
    total.text_in_long_lines += length >= kLongLine ? length : 0;
  }
  total.sureness /= static_cast<double>(std::max<int64_t>(total.text, 1));
  return total;
}

}  // namespace gpuimg
