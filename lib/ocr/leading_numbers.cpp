#include "ocr/leading_numbers.hpp"

#include <algorithm>

#include "core/utf8.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

constexpr size_t kMostMarksOfANumber = 16;
constexpr double kUnreadEnd = 0.7;  // in heights of the strip

int64_t digits_in(std::span<const Word> words) {
  int64_t digits = 0;
  for (const Word &word : words) {
    const std::u32string codes = decode_utf8(word.text);
    digits += std::count_if(codes.begin(), codes.end(), is_digit_of_any_script);
  }
  return digits;
}

bool may_start_with_number(const ReadLine &line) {
  const std::vector<Word> &words = line.reading.words;
  if (words.empty()) {
    return line.place.marks.size() <= kMostMarksOfANumber;
  }
  const double unread = layout::ink_box(line.place).right - x_of_step(line.strip, words.back().last_step());
  return words.back().language->writing().is_right_to_left &&
         (digits_in({&words.back(), 1}) > 0 || letters_in(words.back().text) == 0 ||
          unread > kUnreadEnd * (line.place.above + line.place.below));
}

void drop_dash(std::vector<Word> &words, const ReadLine &line) {
  if (words.empty()) {
    return;
  }
  Word &last = words.back();
  if (x_of_step(line.strip, last.first_step()) > layout::ink_box(line.place).right &&
      digits_in({&last, 1}) == 0) {
    words.pop_back();
  } else if (last.text.size() > 1 && last.text.ends_with('-')) {
    last.replace(last.text.size() - 1, 1, "");
  }
}

// The last word is replaced, with the numbers before it, into which one may have fallen apart.
void take_number(ReadLine &again, ReadLine &line) {
  std::vector<Word> &words = line.reading.words;
  std::vector<Word> &better = again.reading.words;
  for (Word &word : better) {
    move_steps(word.steps, again.strip, line.strip);
  }
  drop_dash(better, line);
  size_t first = words.size() - (words.empty() ? 0 : 1);
  while (first > 0 && digits_in({&words[first - 1], 1}) > 0) {
    --first;
  }
  const double from = first > 0 ? parting(line, first) : -HUGE_VAL;
  std::erase_if(better, [&](const Word &word) {
    return x_of_step(line.strip, (word.first_step() + word.last_step()) / 2.0) < from;
  });
  if (digits_in(better) >= std::max<int64_t>(digits_in(std::span(words).subspan(first)), 1)) {
    words.resize(first);
    words.insert(words.end(), better.begin(), better.end());
    line.reading.sureness = std::max(line.reading.sureness, again.reading.sureness);
  }
}

}  // namespace

LeadingNumbers::LeadingNumbers(const Scan &sheet, const std::vector<ReadLine> &lines) {
  for (size_t i = 0; i < lines.size(); ++i) {
    if (may_start_with_number(lines[i])) {
      doubtful_.push_back({.lens = layout::Lens::dashed, .line = lines[i].place, .original = i});
    }
  }
  patches_ = layout::draw_patches(sheet, doubtful_);
}

void LeadingNumbers::merge(std::vector<ReadLine> read, std::vector<ReadLine> &lines) const {
  for (size_t i = 0; i < read.size(); ++i) {
    ReadLine &line = lines[doubtful_[i].original];
    read[i].strip.left = line.strip.left;
    take_number(read[i], line);
  }
}

}  // namespace gpuimg
