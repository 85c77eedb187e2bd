// What scripts with signs need beyond Latin, on literal words and drawn shapes.
#include <cmath>
#include <cstdint>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "ocr/engines.hpp"
#include "ocr/layout/ink/dark_on_light.hpp"
#include "ocr/proofreading/mending.hpp"
#include "ocr/recognition/strip.hpp"
#include "ocr/second_opinion.hpp"

#include "support/testing.hpp"

using namespace gpuimg;

namespace {

constexpr int kRoom = 100;  // pixels for each word

struct Guess {
  std::string text;
  double confidence = 95;
  float cost = 0;
};

const Language &hindi() {
  static const std::unique_ptr<Language> language = []() -> std::unique_ptr<Language> {
    try {
      return std::make_unique<Language>(std::make_shared<LanguageSource>(language_folder(""), "hin"),
                                        LanguageOptions());
    } catch (const std::system_error &) {
      return nullptr;
    }
  }();
  if (!language) {
    skip();
  }
  return *language;
}

// A word for each mark.
void read_as(const std::vector<Guess> &guesses, ReadLine &line) {
  assert_int_equal(guesses.size(), line.place.marks.size());
  line.strip = strip_of(line.place, 48, false, 0);
  for (size_t i = 0; i < guesses.size(); ++i) {
    const auto way = static_cast<double>(line.place.marks[i].left - line.place.left) + kRoom / 3.0;
    const auto step = static_cast<int32_t>(way / (x_of_step(line.strip, 1) - x_of_step(line.strip, 0)));
    line.reading.words.push_back({.text = guesses[i].text,
                                  .steps = std::vector(guesses[i].text.size(), step),
                                  .confidence = guesses[i].confidence,
                                  .follows_space = i > 0,
                                  .language = &hindi(),
                                  .cost = guesses[i].cost});
  }
  line.reading.sureness = 0.9;
}

ReadLine line_of(const std::vector<Guess> &guesses) {
  ReadLine line;
  line.place.width = kRoom * std::ssize(guesses);
  line.place.baseline.fill(50);
  line.place.above = 40;
  line.place.below = 20;
  line.place.x_height = 25;
  for (int64_t left = 5; left < line.place.width; left += kRoom) {
    line.place.marks.push_back({left, 25, 70, 25});
  }
  read_as(guesses, line);
  return line;
}

std::string text_of(const ReadLine &line) {
  std::string text;
  for (const Word &word : line.reading.words) {
    assert_int_equal(word.steps.size(), word.text.size());
    text += (word.follows_space ? " " : "") + word.text;
  }
  return text;
}

void expect_mended(const std::vector<Guess> &guesses, const std::string &wanted) {
  ReadLine line = line_of(guesses);
  mend_spelling(line);
  const std::string text = text_of(line);
  assert_string_equal(text.c_str(), wanted.c_str());
}

void digit_within_a_word_is_the_letter_that_it_looks_like(void ** /*state*/) {
  expect_mended({{"ಸ\u0CE6ರ"}, {"௨ம்"}, {"க௬"}, {"माता5थ"}}, "ಸಂರ ௨ம் கசு माताऽथ");
  expect_mended({{"೧೦೦"}, {"ರೂ೦೫"}, {"भाग5"}, {"5वां"}}, "೧೦೦ ರೂ೦೫ भाग5 5वां");
}

void colon_is_a_visarga_within_a_word_or_before_a_danda(void ** /*state*/) {
  expect_mended({{"दु:ख"}, {"नम:"}, {"||"}, {"नाम:"}, {"राम"}, {"10:30"}}, "दुःख नमः ॥ नाम: राम 10:30");
}

void signs_stay_with_their_letters_and_parts_make_wholes(void ** /*state*/) {
  expect_mended({{"क"}, {"\u093Fस"}, {"क\u093E\u0947"}, {"ହେବ"}, {"\u0B3E"}}, "किस को ହେବ ।");
  expect_mended({{"न\u094D\u200D\u094Dद"}, {"\u0E40\u0E40ละ"}}, "न्द และ");
}

void doubtful_word_takes_its_second_reading_only_if_that_is_cheaper(void ** /*state*/) {
  for (const auto &[cost, wanted] : {std::pair(1.0F, "a b right d e"), std::pair(2.9F, "a b first d e")}) {
    std::vector lines{line_of({{"a"}, {"b"}, {"first", 60, 3}, {"d"}, {"e"}}), line_of({{"sure"}})};
    const SecondOpinion opinion(lines, hindi());
    std::vector<ReadLine> parts = opinion.parts();
    assert_int_equal(parts.size(), 1);
    read_as({{"b"}, {"right", 80, cost}, {"d"}}, parts[0]);
    opinion.merge(std::move(parts), lines);
    const std::string text = text_of(lines[0]);
    assert_string_equal(text.c_str(), wanted);
  }
}

void poor_page_gets_a_second_opinion_on_its_worst_parts_only(void ** /*state*/) {
  std::vector<ReadLine> lines(300, line_of({{"a", 80}, {"b", 80}}));
  lines.back() = line_of({{"worst", 30}});
  const std::vector<ReadLine> parts = SecondOpinion(lines, hindi()).parts();
  assert_in_range(parts.size(), 50, 75);
  assert_int_equal(parts[0].place.marks.size(), 1);
}

// A black shape with a white U in it, whose corners are the squarer the higher `power` is.
bool is_inverted(double power) {
  Image page(View::packed(nullptr, SampleType::u8, 300, 200));
  for (int y = 0; y < 200; ++y) {
    for (int x = 0; x < 300; ++x) {
      const int across = std::abs(x - 150);
      const int down = y - 100;
      const bool is_hole = across <= 10 && std::abs(down) <= 8 && (across > 4 || down > 2);
      const bool is_inside = std::pow(across / 21.0, power) + std::pow(std::abs(down) / 17.0, power) <= 1;
      *page.view().at<uint8_t>(x, y) = is_inside && !is_hole ? 0 : 255;
    }
  }
  return *layout::dark_on_light(std::move(page)).view().at<uint8_t>(165, 100) > 127;
}

void bold_round_letter_is_no_key_with_a_light_letter_on_it(void ** /*state*/) {
  assert_false(is_inverted(2.8));
  assert_true(is_inverted(8));
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(digit_within_a_word_is_the_letter_that_it_looks_like),
      cmocka_unit_test(colon_is_a_visarga_within_a_word_or_before_a_danda),
      cmocka_unit_test(signs_stay_with_their_letters_and_parts_make_wholes),
      cmocka_unit_test(doubtful_word_takes_its_second_reading_only_if_that_is_cheaper),
      cmocka_unit_test(bold_round_letter_is_no_key_with_a_light_letter_on_it),
      cmocka_unit_test(poor_page_gets_a_second_opinion_on_its_worst_parts_only),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
