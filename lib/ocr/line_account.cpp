#include "ocr/line_account.hpp"

#include "ocr/layout/boxes.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

using layout::Rect;

constexpr double kDoubtfulWord = 60;  // confidence
constexpr double kSmallPrint = 9;     // x-height in pixels, at which a point blurs into its digits
constexpr double kTinyPrint = 6;      // a closer look shows nothing more
constexpr double kSurenessOfUpright = 0.8;
constexpr double kSurenessOfPoorPrint = 0.62;

// Mostly digits, or what they may be misread as.
bool may_be_number(const Word &word) {
  const auto digits = std::count_if(word.text.begin(), word.text.end(), is_digit);
  return digits > 0 && 2 * digits >= letters_in(word.text);
}

// Between spaces, unlike a Chinese word.
bool stands_alone(const std::vector<Word> &words, size_t i) {
  return (i == 0 || words[i].follows_space) && (i + 1 == words.size() || words[i + 1].follows_space);
}

layout::Stretch stretch_of(const ReadLine &line, size_t word) {
  return {word > 0 ? parting(line, word) : -HUGE_VAL,
          word + 1 == line.reading.words.size() ? HUGE_VAL : parting(line, word + 1)};
}

std::vector<layout::Stretch> doubtful_numbers(const ReadLine &line, const std::vector<Rect> &combs) {
  const std::vector<Word> &words = line.reading.words;
  std::vector<layout::Stretch> found;
  const Rect ink = layout::ink_box(line.place);
  for (const Rect &comb : combs) {
    if (comb.meets(ink)) {
      found.push_back({static_cast<double>(comb.left), static_cast<double>(comb.right)});
    }
  }
  for (size_t i = 0, count = found.empty() && line.place.x_height <= kSmallPrint ? words.size() : 0;
       i < count; ++i) {
    if (stands_alone(words, i) && words[i].confidence < kSureShortLine && may_be_number(words[i])) {
      found.push_back(stretch_of(line, i));
    }
  }
  return found;
}

// In a word with quotes, the doubt is mostly about their kind.
bool is_worth_a_closer_look(std::string_view word) {
  constexpr std::array<std::string_view, 4> kQuotes{"\"", "‘", "“", "”"};
  constexpr int64_t kLongestWord = 20;  // more is a list or an address, which its line reads as well
  return letters_in(word) >= 2 && length_of(word) <= kLongestWord &&
         std::none_of(kQuotes.begin(), kQuotes.end(),
                      [&](std::string_view quote) { return word.find(quote) != std::string_view::npos; });
}

// Other than the numbers that are respaced.
std::vector<layout::Stretch> doubtful_words(const ReadLine &line,
                                            const std::vector<layout::Stretch> &numbers) {
  const std::vector<Word> &words = line.reading.words;
  std::vector<layout::Stretch> found;
  for (size_t i = 0; i < words.size() && line.place.x_height >= kTinyPrint; ++i) {
    if (words[i].confidence < kDoubtfulWord && is_worth_a_closer_look(words[i].text) &&
        stands_alone(words, i)) {
      const layout::Stretch word = stretch_of(line, i);
      if (std::none_of(numbers.begin(), numbers.end(), [&](const layout::Stretch &number) {
            return number.left < word.right && word.left < number.right;
          })) {
        found.push_back(word);
      }
    }
  }
  return found;
}

}  // namespace

layout::Account account_of(const ReadLine &line, const PageAnalysis &page, bool is_poor_page) {
  const std::vector<Word> &words = line.reading.words;
  layout::Account account{.has_text = !words.empty()};
  const auto first = std::find_if(words.begin(), words.end(), is_real);
  const auto last = std::find_if(words.rbegin(), words.rend(), is_real);
  const double confidence = confidence_of(line.reading);
  if (first != words.end() && confidence >= kIllegible) {
    account.sure.left = x_of_step(line.strip, first->first_step()) - line.place.x_height;
    account.sure.right = x_of_step(line.strip, last->last_step()) + line.place.x_height;
  }
  account.is_illegible = confidence < kIllegible;
  account.may_be_upside_down = account.is_illegible && line.reading.sureness < kSurenessOfUpright;
  account.is_doubtful = confidence < kSureShortLine;
  account.is_poor_print = is_poor_page && account.is_illegible && length_of(line.reading) >= kLongLine &&
                          (line.reading.sureness >= kSurenessOfPoorPrint || page.sheet.has_small_print());
  const Writing writing = words.empty() ? Writing() : words.front().language->writing();
  // Such a line's signs and joined letters would pass for all that the lenses look for.
  account.has_signs = writing.has_signs() && length_of(line.reading) >= kShortLine &&
                      line.reading.sureness >= kSurenessOfPoorPrint;
  if (account.has_signs) {
    account = {.has_text = true, .has_signs = true, .sure = {-HUGE_VAL, HUGE_VAL}};
  } else if (!account.is_poor_print) {
    account.doubtful_numbers = doubtful_numbers(line, page.combs);
  }
  if (!account.is_poor_print && !writing.has_signs()) {
    account.doubtful_words = doubtful_words(line, account.doubtful_numbers);
  }
  return account;
}

}  // namespace gpuimg
