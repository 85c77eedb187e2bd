// Shadows, pictures, rules and boxes cost none of the text on them or beside them.
#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <utility>

#include "ocr/exact_reading.hpp"

using namespace testing;

namespace {

void print_with_shadow(ColourPage &page, const std::string &text, int left, int top, const Rgb &ink) {
  for (const int offset : {2, 4}) {
    page.print(lettering(text, 1000), left + offset, top + offset, kBlack);
  }
  page.print(lettering(text, 1000), left, top, ink);
}

void light_heading_with_a_shadow_is_read(void ** /*state*/) {
  for (const Rgb &ink : {kWhite, Rgb{250, 140, 30}}) {
    ColourPage page(1200, 420, kWhite);
    page.fill({0, 0, 1200, 200}, {20, 100, 80});
    print_with_shadow(page, kLines[0], 60, 50, ink);
    page.print(lettering(kLines[1], 1100), 60, 260, kBlack);
    expect_read(page, std::string(kLines[0]) + kLines[1]);
  }
}

void white_letters_are_read_on_a_photo(void ** /*state*/) {
  ColourPage page(1200, 520, kWhite);
  std::minstd_rand random(1);
  page.for_each_sample({0, 0, 1200, 300}, [&](int x, int y, int channel, int) {
    const double folds =
        std::sin(x / 23.0 + channel + 2 * std::sin(y / 31.0)) * std::cos(y / 17.0 + x / 90.0);
    return static_cast<int>(110 + 70 * folds) + static_cast<int>(random() % 21);
  });
  print_with_shadow(page, kLines[0], 60, 100, kWhite);
  page.print(lettering(kLines[1], 1100), 60, 360, kBlack);
  expect_read(page, std::string(kLines[0]) + kLines[1]);
}

void short_word_is_read_on_a_round_badge(void ** /*state*/) {
  ColourPage page(700, 200, kWhite);
  page.print(lettering(kLines[0], 1100, 2), 10, 10, kBlack);
  DrawnPage badge(64, 50);
  badge.paint(badge.all(),
              [](int x, int y, int) { return std::hypot((x - 32) / 32.0, (y - 25) / 25.0) < 1 ? 0 : 255; });
  page.print(badge, 20, 100, {30, 110, 240});
  page.print(lettering("so\n", 200, 2), 28, 100, kWhite);
  expect_read(page, std::string(kLines[0]) + "so");
}

void dashes_in_empty_cells_are_kept(void ** /*state*/) {
  DrawnPage page(1400, 460);
  page.write(60, 90, "Port\nDover\nLeith\nCork\nHull\n");
  page.write(560, 90, "Boats\n12\n\n\n7\n");
  page.write(1060, 90, "Tons\n\n45\n\n");
  for (const auto &[left, row] : {std::pair(1070, 1), {570, 2}, {570, 3}, {1070, 3}, {1070, 4}}) {
    page.fill({left, 90 + row * kPitch - 16, 16, 4}, 0);
  }
  for (const int reduction : {1, 2}) {
    expect_read(reduced(page, reduction), "Port Boats Tons Dover 12 - Leith - 45 Cork - - Hull 7 -");
  }
}

void zeros_by_themselves_in_cells_are_digits(void ** /*state*/) {
  DrawnPage page(1400, 460);
  page.write(60, 90, "dover\nleith\ncork\nhull\n");
  page.write(560, 90, "12\n7\n30\n5\n");
  page.write(860, 90, "0\n0\n0\n0\n");
  page.write(1160, 90, "0\n0\n0\n0\n");
  for (const int reduction : {1, 2}) {
    expect_read(reduced(page, reduction), "dover 12 0 0 leith 7 0 0 cork 30 0 0 hull 5 0 0");
  }
}

void dash_in_the_margin_of_prose_is_no_text(void ** /*state*/) {
  DrawnPage page(1400, 520);
  page.write(60, 90, all_lines());
  page.fill({1300, 90 + kPitch - 16, 16, 4}, 0);
  expect_read(page, all_lines());
}

void end_of_a_ragged_rule_is_no_dash(void ** /*state*/) {
  DrawnPage page(1500, 400);
  page.write(60, 90, "Port\nDover\nLeith\n");
  page.write(1160, 90, "Tons\n45\n\n");
  page.write(560, 90, "Boats\n12\n");
  const int y = 90 + 2 * kPitch - 16;
  page.fill({560, y, 600, 3}, 0);
  page.fill({1163, y, 16, 3}, 0);
  page.fill({560, y - 60, 3, 200}, 0);
  std::string text = FastCall().read({page.image()});
  assert_true(text.find('-') == std::string::npos && text.find("–") == std::string::npos);
  expect_contains(text, "Leith");
}

void raised_leaders_give_no_letters(void ** /*state*/) {
  DrawnPage page(1300, 330);
  page.write(60, 90, "The harbour\nSeven boats\nMarket day\n");
  page.write(1120, 90, "12\n47\n85\n");
  for (int i = 0; i < 3 * 58; ++i) {
    page.fill({400 + 12 * (i % 58), 90 + i / 58 * kPitch - 22, i % 7 == 0 ? 14 : 5, 5}, 0);
  }
  expect_read(page, "The harbour 12 Seven boats 47 Market day 85");
}

void rule_between_columns_keeps_their_sums_apart(void ** /*state*/) {
  DrawnPage page(2100, 1300);
  page.write(60, 90, all_lines() + "\n\n" + all_lines());
  page.write(1060, 90, all_lines() + "\n\n\n\n");
  page.write(1160, 90 + 9 * kPitch, "2.50\n7.25\n");
  page.fill({1020, 30, 3, 1240}, 0);
  expect_read(reduced(page, 2), all_lines() + all_lines() + all_lines() + "2.50 7.25");
}

void hard_edge_of_a_shadow_costs_no_letter(void ** /*state*/) {
  DrawnPage print(1100, 560);
  print.write(60, 90, all_lines(), 90);
  DrawnPage page = reduced(print, 2);
  page.paint(page.all(), [](int x, int y, int grey) {
    return grey * std::clamp(0.45 + (200 + y / 3.0 - x) / 8, 0.45, 0.9);
  });
  expect_read(page, all_lines());
}

void two_slashes_are_read(void ** /*state*/) {
  DrawnPage page(1100, 200);
  page.write(60, 90, std::string("// ") + kLines[0]);
  expect_read(reduced(page, 2), std::string("// ") + kLines[0]);
}

void numbers_in_type_of_fixed_width_stay_whole(void ** /*state*/) {
  constexpr int kCell = 38;
  DrawnPage page(700, 400);
  int baseline = 90;
  for (const std::string number : {"-54,072", "-837.39", "-26", "83,235"}) {
    for (int i = 0; i < std::ssize(number); ++i) {
      const int inset = number[i] == '-' ? 4 : number[i] < '0' ? 7 : 0;
      page.write(64 + kCell * i + inset, baseline, number.substr(i, 1) + "\n");
    }
    baseline += kPitch;
  }
  for (const int reduction : {2, 4}) {
    expect_read(reduced(page, reduction), "-54,072 -837.39 -26 83,235");
  }
}

void streak_down_a_fax_costs_no_letter(void ** /*state*/) {
  DrawnPage page(1100, 560);
  page.write(60, 90, all_lines());
  page.fill({431, 0, 2, page.height}, 0);
  expect_read(page, all_lines());
}

void empty_box_gives_no_letter(void ** /*state*/) {
  DrawnPage page(1100, 300);
  page.write(60, 90, std::string(kLines[0]) + "May 19\nJune 30\n");
  for (const int top : {120, 190}) {
    page.fill({280, top, 84, 44}, 0);
    page.fill({283, top + 3, 78, 38}, 255);
  }
  expect_read(reduced(page, 2), std::string(kLines[0]) + "May 19 June 30");
}

void letter_beside_a_fraction_is_read(void ** /*state*/) {
  DrawnPage page(1100, 400);
  page.write(60, 90, kLines[0]);
  page.write(60, 250, "B\n");
  page.write(134, 220, "3\n");
  page.write(122, 280, "17\n");
  page.fill({118, 230, 62, 3}, 0);
  std::string text = FastCall().read({page.image()});
  std::erase_if(text, [](char byte) { return byte == ' ' || byte == '\n'; });
  std::string marks = text.substr(text.find("dawn") + 4);
  std::sort(marks.begin(), marks.end());
  expect_text(marks, "137B");
}

void dot_before_a_name_stays_with_it_in_type_of_fixed_width(void ** /*state*/) {
  constexpr int kCell = 32;
  DrawnPage page(700, 300);
  int baseline = 90;
  for (const std::string name : {"nave", "node", "open"}) {
    page.fill({76, baseline - 7, 7, 7}, 0);
    for (int i = 0; i < std::ssize(name); ++i) {
      page.write(64 + kCell * (i + 1), baseline, name.substr(i, 1) + "\n");
    }
    baseline += kPitch;
  }
  expect_read(page, ".nave .node .open");
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(light_heading_with_a_shadow_is_read),
      cmocka_unit_test(white_letters_are_read_on_a_photo),
      cmocka_unit_test(short_word_is_read_on_a_round_badge),
      cmocka_unit_test(dashes_in_empty_cells_are_kept),
      cmocka_unit_test(zeros_by_themselves_in_cells_are_digits),
      cmocka_unit_test(dash_in_the_margin_of_prose_is_no_text),
      cmocka_unit_test(end_of_a_ragged_rule_is_no_dash),
      cmocka_unit_test(raised_leaders_give_no_letters),
      cmocka_unit_test(rule_between_columns_keeps_their_sums_apart),
      cmocka_unit_test(hard_edge_of_a_shadow_costs_no_letter),
      cmocka_unit_test(two_slashes_are_read),
      cmocka_unit_test(numbers_in_type_of_fixed_width_stay_whole),
      cmocka_unit_test(streak_down_a_fax_costs_no_letter),
      cmocka_unit_test(empty_box_gives_no_letter),
      cmocka_unit_test(letter_beside_a_fraction_is_read),
      cmocka_unit_test(dot_before_a_name_stays_with_it_in_type_of_fixed_width),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
