// Page analysis by itself, without the network: a drawn page in, boxes out; and its rules on literal values.
#include <random>

#include "ocr/drawn_page.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/covered_lines.hpp"
#include "ocr/layout/gutter_rules.hpp"
#include "ocr/layout/ink/dark_on_light.hpp"
#include "ocr/layout/leftovers.hpp"
#include "ocr/layout/loose_lines.hpp"
#include "ocr/layout/scan.hpp"
#include "ocr/proofreading/legibility.hpp"

#include "support/testing.hpp"

using namespace gpuimg::layout;
using testing::DrawnPage;

namespace {

constexpr int kPitch = DrawnPage::kLinePitch;
constexpr const char *kWide = "the boats had not returned from the banks\n";
constexpr const char *kNarrow = "and the market opened\n";

gpuimg::Scan scan_of(const DrawnPage &page) {
  gpuimg::Image grey(gpuimg::View::packed(nullptr, gpuimg::SampleType::u8, page.width, page.height));
  std::copy(page.pixels.begin(), page.pixels.end(), grey.view().at<uint8_t>(0, 0));
  return grey;
}

// Around the pieces of each line, in reading order.
std::vector<Rect> lines_of(const DrawnPage &page) {
  const gpuimg::Scan scan = scan_of(page);
  std::vector<Rect> boxes;
  for (const gpuimg::TextLine &line : gpuimg::analyse_page(scan, 3).lines) {
    if (!line.continues_line) {
      boxes.push_back(ink_box(line));
    }
    boxes.back().include(ink_box(line));
  }
  return boxes;
}

void expect_line_at(const Rect &box, int left, int baseline) {
  assert_in_range(box.left, left - 2, left + 8);
  assert_in_range(box.top, baseline - 45, baseline - 20);
  assert_in_range(box.bottom, baseline - 2, baseline + 18);
}

void write_column(DrawnPage &page, int left, int first_row, int rows, const char *line) {
  for (int row = first_row; row < first_row + rows; ++row) {
    page.write(left, 100 + row * kPitch, line);
  }
}

void columns_keep_their_order_round_a_picture_with_a_caption(void ** /*state*/) {
  DrawnPage page(2300, 1500);
  for (const int left : {60, 1200}) {
    write_column(page, left, 0, 4, kWide);
    write_column(page, left == 60 ? left : 1660, 4, 7, kNarrow);
    write_column(page, left, 11, 8, kWide);
  }
  page.fill({700, 350, 880, 340}, 60);
  page.write(760, 765, "Waves on the outer harbour wall\n");
  const std::vector<Rect> lines = lines_of(page);
  assert_int_equal(lines.size(), 39);
  for (int row = 0; row < 19; ++row) {
    expect_line_at(lines[row], 60, 100 + row * kPitch);
    expect_line_at(lines[19 + row], row >= 4 && row < 11 ? 1660 : 1200, 100 + row * kPitch);
  }
  expect_line_at(lines.back(), 760, 765);
}

// Characters as in a Chinese serif face: a dark hook, and three level strokes with a dark knob at each end.
DrawnPage page_of_level_strokes(int grey) {
  DrawnPage page(700, 400);
  for (int top = 40; top < 360; top += 40) {
    for (int left = 40; left < 640; left += 24) {
      for (const int y : {top + 12, top + 16, top + 20}) {
        page.fill({left, y, 20, 2}, 0);
        page.fill({left + 2, y, 16, 2}, grey);
      }
      page.fill({left + 9, top, 2, 24}, 0);
      page.fill({left + 16, top, 2, 10}, 0);
      page.fill({left + 9, top, 9, 2}, 0);
    }
  }
  return page;
}

void pale_strokes_hold_their_characters_together(void ** /*state*/) {
  for (const int grey : {0, 160}) {
    const gpuimg::Scan scan = scan_of(page_of_level_strokes(grey));
    const Sheet sheet(scan, 0);
    assert_int_equal(sheet.blobs().size(), 8 * 25);
    assert_int_equal(sheet.has_small_print(), grey > 0);
  }
}

void labels_and_columns_of_amounts_make_rows(void ** /*state*/) {
  DrawnPage page(1500, 700);
  write_column(page, 60, 0, 8, "Harbour dues and fees\n");
  for (const int left : {800, 990, 1180}) {
    write_column(page, left, 0, 8, "9,486\n");
  }
  const std::vector<Rect> lines = lines_of(page);
  assert_int_equal(lines.size(), 8);
  for (int row = 0; row < 8; ++row) {
    expect_line_at(lines[row], 60, 100 + row * kPitch);
    assert_in_range(lines[row].right, 1250, 1350);
  }
}

void framed_pages_with_line_numbers_are_read_one_after_the_other(void ** /*state*/) {
  DrawnPage page(2500, 800);
  for (const int left : {60, 1260}) {
    write_column(page, left, 0, 9, "24\n");
    write_column(page, left + 150, 0, 9, "the boats had not returned from banks\n");
  }
  for (const int x : {20, 1220, 2460}) {
    page.fill({x, 20, 3, 720}, 0);
  }
  for (const int y : {20, 740}) {
    page.fill({20, y, 2443, 3}, 0);
  }
  const std::vector<Rect> lines = lines_of(page);
  assert_int_equal(lines.size(), 18);
  for (int line = 0; line < 18; ++line) {
    expect_line_at(lines[line], line < 9 ? 60 : 1260, 100 + line % 9 * kPitch);
  }
}

void letters_that_touch_a_grid_stay_in_their_rows(void ** /*state*/) {
  DrawnPage page(1100, 500);
  write_column(page, 60, 0, 5, "Haddock\n");
  write_column(page, 560, 0, 5, "March\n");
  for (const int x : {59, 559, 1000}) {
    page.fill({x, 46, 4, 5 * kPitch}, 0);
  }
  for (int rule = 0; rule <= 5; ++rule) {
    page.fill({59, 44 + rule * kPitch, 945, 3}, 0);
  }
  const std::vector<Rect> lines = lines_of(page);
  assert_int_equal(lines.size(), 5);
  for (int row = 0; row < 5; ++row) {
    expect_line_at(lines[row], 60, 100 + row * kPitch);
  }
}

void short_word_close_above_a_thick_rule_is_in_its_row(void ** /*state*/) {
  DrawnPage page(1700, 300);
  page.write(60, 100, "Down\nUp\n");
  write_column(page, 500, 0, 2, kWide);
  page.fill({40, 187, 1600, 9}, 0);
  const std::vector<Rect> lines = lines_of(page);
  assert_true(std::any_of(lines.begin(), lines.end(), [](const Rect &line) { return line.holds(70, 150); }));
}

void dotted_rules_are_no_marks_of_the_lines_between_them(void ** /*state*/) {
  DrawnPage page(1000, 330);
  write_column(page, 60, 0, 3, "Dues 8.60\n");
  for (int x = 40; x < 960; x += 8) {
    for (int row = 0; row < 4; ++row) {
      page.fill({x, 50 + row * kPitch, 4, 4}, 0);
    }
  }
  const gpuimg::Scan scan = scan_of(page);
  const gpuimg::PageAnalysis analysis = gpuimg::analyse_page(scan, 3);
  assert_int_equal(analysis.lines.size(), 3);
  assert_false(analysis.sheet.ink().is_black(81, 51 + kPitch));
  assert_in_range(analysis.lines[1].marks.size(), 7, 8);
}

template <class Sample>
gpuimg::Image rgb_page(int width, int height, const Sample &sample) {
  gpuimg::Image page(gpuimg::View::packed(nullptr, gpuimg::SampleType::u8, width, height, 3));
  for (int i = 0; i < 3 * width * height; ++i) {
    page.view().at<uint8_t>(0, 0)[i] = static_cast<uint8_t>(sample(i / 3 % width, i / 3 / width, i % 3));
  }
  return page;
}

void light_letters_become_ink_and_their_shadows_paper(void ** /*state*/) {
  constexpr int kFall = 7;
  constexpr std::array kGround{20, 100, 80};
  DrawnPage letters(1100, 400);
  letters.write(60, 140, "Harbour\n", 0, 2);
  const auto is_shadow = [&](int x, int y) {
    return letters.at(x, y) != 0 && std::min(x, y) >= kFall &&
           (letters.at(x - kFall, y - kFall) == 0 || letters.at(x - kFall / 2, y - kFall / 2) == 0);
  };
  const gpuimg::Image grey =
      dark_on_light(rgb_page(letters.width, letters.height, [&](int x, int y, int channel) {
        return letters.at(x, y) == 0 || y >= 200 ? 255 : is_shadow(x, y) ? 22 : kGround.at(channel);
      }));
  for (int y = 0; y < 190; ++y) {
    for (int x = 0; x < letters.width; ++x) {
      assert_int_equal(grey_at(grey, x, y) < 200, letters.at(x, y) == 0);
    }
  }
}

// Each channel is sampled a third of a pixel farther to the right.
void coloured_fringes_of_a_screen_font_are_not_darkened(void ** /*state*/) {
  DrawnPage large(1200, 300);
  write_column(large, 60, 0, 3, kWide);
  const auto sample = [&](int x, int y, int channel) {
    int sum = 0;
    for (int i = 0; i < 9; ++i) {
      sum += large.at(3 * x + channel + i % 3, 3 * y + i / 3);
    }
    return sum / 9;
  };
  const gpuimg::Image grey = dark_on_light(rgb_page(399, 100, sample));
  double ink = 0;
  double added = 0;
  for (int i = 0; i < 399 * 100; ++i) {
    const int luma =
        Colour{sample(i % 399, i / 399, 0), sample(i % 399, i / 399, 1), sample(i % 399, i / 399, 2)}.luma();
    ink += kWhite - luma;
    added += luma - grey_at(grey, i % 399, i / 399);
  }
  assert_true(added < ink / 50);
}

std::vector<Leftover> leftovers_of(const DrawnPage &page, int sure_from) {
  const gpuimg::Scan scan = scan_of(page);
  const gpuimg::PageAnalysis analysis = gpuimg::analyse_page(scan, 3);
  std::vector<Account> accounts;
  for (const gpuimg::TextLine &line : analysis.lines) {
    accounts.push_back(line.left >= sure_from ? Account{.has_text = true, .sure = {0, HUGE_VAL}} : Account{});
  }
  return find_leftovers(analysis, accounts);
}

void clean_page_leaves_nothing_over(void ** /*state*/) {
  DrawnPage page(1300, 700);
  write_column(page, 60, 0, 8, kWide);
  assert_true(leftovers_of(page, 0).empty());
}

void sideways_note_is_left_over_both_ways_up(void ** /*state*/) {
  DrawnPage page(900, 1500);
  page.write(100, 1400, kNarrow);
  page = page.turned(270);
  write_column(page, 350, 0, 10, kWide);
  int turned = 0;
  for (const Leftover &leftover : leftovers_of(page, 300)) {
    const Rect box = mapped(ink_box(leftover.line), leftover.to_sheet);
    if (leftover.lens == Lens::turned) {
      ++turned;
      assert_in_range(box.top, 98, 110);
      assert_in_range(box.left, 80, 102);
      assert_in_range(box.height(), 450, 650);
    }
  }
  assert_int_equal(turned, 2);
}

// Squares of 5 pixels, of which share(x, y) are black.
template <class Share>
DrawnPage blotted(const Share &share) {
  DrawnPage page(1400, 400);
  std::mt19937 random(1);
  for (int y = 40; y < 360; y += 5) {
    for (int x = 100; x < 1300; x += 5) {
      page.fill({x, y, 5, 5}, static_cast<double>(random() % 1000) < 1000 * share(x, y) ? 0 : 255);
    }
  }
  return page;
}

std::vector<Rect> covered_lines_of(DrawnPage page) {
  gpuimg::Bitmap ink = gpuimg::Bitmap::white(page.width, page.height);
  for (int y = 0; y < page.height; ++y) {
    for (int x = 0; x < page.width; ++x) {
      set_grey(ink, x, y, page.at(x, y));
    }
  }
  CoveredLines lines = find_covered_lines(ink, find_blobs(ink));
  for (const Rect &line : lines.sideways) {
    lines.level.push_back(mapped(line, lines.to_page));
  }
  return lines.level;
}

void lines_under_blots_are_found_where_they_lie(void ** /*state*/) {
  DrawnPage page = blotted([](int, int) { return 0.35; });
  page.write(160, 130, kWide);
  page.write(160, 280, kNarrow);
  const std::vector<Rect> lines = covered_lines_of(page);
  assert_int_equal(lines.size(), 2);
  assert_true(lines[0].holds(300, 120) && lines[0].holds(900, 120));
  assert_true(lines[1].holds(300, 270) && lines[1].right < 800);
  const std::vector<Rect> sideways = covered_lines_of(page.turned(270));
  assert_int_equal(sideways.size(), 2);
  assert_true(sideways[0].holds(280, 300) && sideways[0].holds(280, 900));
  assert_true(sideways[1].holds(130, 300) && sideways[1].bottom < 800);
}

void rules_changes_of_tint_and_pictures_are_no_lines_under_blots(void ** /*state*/) {
  DrawnPage ruled = blotted([](int, int) { return 0.3; });
  assert_true(covered_lines_of(ruled).empty());
  ruled.fill({100, 202, 1200, 8}, 0);
  assert_true(covered_lines_of(ruled).empty());
  assert_true(covered_lines_of(blotted([](int, int y) { return y < 200 ? 0.2 : 0.45; })).empty());
  const auto shelf_in_a_picture = [](int x, int y) { return 0.1 + x / 3000.0 + (y / 20 == 10 ? 0.25 : 0); };
  assert_true(covered_lines_of(blotted(shelf_in_a_picture)).empty());
}

void each_gutter_rule_decides_its_case(void ** /*state*/) {
  const MarginMeasures prose{.rows = 7,
                             .width = 1.5,
                             .shorter_text = 25,
                             .longer_text = 28,
                             .shorter_entry = 25,
                             .longer_entry = 28};
  assert_true(gutter_rule(prose) == GutterRule::prose);
  MarginMeasures margin = prose;
  margin.rows = 3;
  assert_true(gutter_rule(margin) == GutterRule::none);
  margin.is_under_gutter = true;
  assert_true(gutter_rule(margin) == GutterRule::rest_of_gutter);
  margin = {
      .rows = 20, .width = 5, .shorter_text = 11, .longer_text = 13, .shorter_entry = 11, .longer_entry = 13};
  assert_true(gutter_rule(margin) == GutterRule::index);
  margin.shorter_entry = 4;  // amounts side by side
  assert_true(gutter_rule(margin) == GutterRule::none);
  margin = {
      .rows = 4, .width = 9, .shorter_text = 6, .longer_text = 8, .shorter_entry = 6, .longer_entry = 8};
  assert_true(gutter_rule(margin) == GutterRule::short_list);
  margin = {.rows = 5, .width = 2, .shorter_text = 6, .longer_text = 28, .rows_beside = 5, .rows_astray = 3};
  assert_true(gutter_rule(margin) == GutterRule::notes);
}

void narrow_columns_are_a_table_unless_a_gutter_parts_them(void ** /*state*/) {
  assert_true(is_table({.columns = 4, .narrow_columns = 3}));
  assert_true(is_table({.columns = 2, .narrow_columns = 1, .number_columns = 1}));
  assert_false(is_table({.columns = 3, .narrow_columns = 3, .has_gutter = true}));
  assert_false(is_table({.columns = 4, .narrow_columns = 2, .number_columns = 2}));
  assert_false(is_table({.columns = 2, .narrow_columns = 2}));
}

void column_of_digits_is_no_sideways_word(void ** /*state*/) {
  assert_true(looks_like_words(
      {.letters = 8, .aligned = 6, .stroked = 7, .height = 20, .width = 15, .length = 140}, true));
  assert_false(looks_like_words(
      {.letters = 8, .aligned = 7, .stroked = 8, .height = 13, .width = 20, .length = 230}, true));
}

void text_is_measured_in_characters(void ** /*state*/) {
  assert_int_equal(gpuimg::length_of("Ζωή,"), gpuimg::length_of("Zoe,"));
  assert_int_equal(gpuimg::letters_in("«été»×2"), 4);
  assert_int_equal(gpuimg::letters_in("茶。"), 2);
  assert_false(gpuimg::is_real({.text = "éà", .confidence = 95}));
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(columns_keep_their_order_round_a_picture_with_a_caption),
      cmocka_unit_test(pale_strokes_hold_their_characters_together),
      cmocka_unit_test(labels_and_columns_of_amounts_make_rows),
      cmocka_unit_test(framed_pages_with_line_numbers_are_read_one_after_the_other),
      cmocka_unit_test(letters_that_touch_a_grid_stay_in_their_rows),
      cmocka_unit_test(short_word_close_above_a_thick_rule_is_in_its_row),
      cmocka_unit_test(dotted_rules_are_no_marks_of_the_lines_between_them),
      cmocka_unit_test(light_letters_become_ink_and_their_shadows_paper),
      cmocka_unit_test(coloured_fringes_of_a_screen_font_are_not_darkened),
      cmocka_unit_test(clean_page_leaves_nothing_over),
      cmocka_unit_test(sideways_note_is_left_over_both_ways_up),
      cmocka_unit_test(lines_under_blots_are_found_where_they_lie),
      cmocka_unit_test(rules_changes_of_tint_and_pictures_are_no_lines_under_blots),
      cmocka_unit_test(each_gutter_rule_decides_its_case),
      cmocka_unit_test(narrow_columns_are_a_table_unless_a_gutter_parts_them),
      cmocka_unit_test(column_of_digits_is_no_sideways_word),
      cmocka_unit_test(text_is_measured_in_characters),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
