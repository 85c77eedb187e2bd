// The fast engine's page analysis: all of the text, in order, and nothing else.
#include <random>

#include "ocr/drawn_page.hpp"
#include "ocr/error_rate.hpp"

#include "ocr/ocr_call.hpp"

using namespace testing;

namespace {

constexpr int kPitch = DrawnPage::kLinePitch;

constexpr const char *kLeft =
    "The harbour was quiet before\ndawn, and the fishing boats\nhad not yet returned from the\n"
    "banks beyond the point. Only\nthe keeper of the light was\nawake, counting the hours that\n"
    "remained until his brother came\nto take the morning watch.\n";
constexpr const char *kRight =
    "When the wind finally turned,\nseven sails appeared together\non the edge of the grey water.\n"
    "People hurried down the steep\nstreets with baskets and carts,\nand the market opened early\n"
    "for the first time since the long\nstorms of the winter ended.\n";
constexpr const char *kHeading = "News from the Coast\n";

DrawnPage one_column() {
  DrawnPage page(1000, 800);
  page.write(100, 150, kLeft);
  return page;
}

DrawnPage two_columns() {
  DrawnPage page(1900, 1000);
  page.write(400, 170, kHeading, 0, 2);
  page.write(100, 350, kLeft);
  page.write(1000, 350, kRight);
  return page;
}

std::string two_columns_text() {
  return std::string(kHeading) + kLeft + kRight;
}

struct FastCall : OcrCall {
  explicit FastCall(int32_t page_mode = 3) : OcrCall(GPUIMG_ENGINE_FAST) {
    options.device = "cpu";
    options.page_mode = page_mode;
  }
};

// Up to one character in a hundred is the network's to get wrong.
void expect_near(const std::string &text, const std::string &truth) {
  if (count_errors(truth, text) > std::ssize(truth) / 100) {
    fail_msg("read:\n%s\nwanted:\n%s", text.c_str(), truth.c_str());
  }
}

void expect_read(DrawnPage page, const std::string &truth, int32_t page_mode = 3) {
  FastCall call(page_mode);
  expect_near(call.read({page.image()}), truth);
}

void columns_are_read_one_after_the_other(void ** /*state*/) {
  DrawnPage page = two_columns();
  FastCall call;
  expect_near(call.read({page.image()}), two_columns_text());
  assert_int_equal(call.count(GPUIMG_LEVEL_BLOCK), 3);
  assert_int_equal(call.count(GPUIMG_LEVEL_LINE), 17);
}

void modes_without_columns_read_across_the_page(void ** /*state*/) {
  DrawnPage page = two_columns();
  for (const int32_t page_mode : {4, 6}) {
    FastCall call(page_mode);
    expect_contains(call.read({page.image()}), "quiet before When the wind");
    assert_int_equal(call.count(GPUIMG_LEVEL_LINE), 9);
    assert_int_equal(call.count(GPUIMG_LEVEL_BLOCK), page_mode == 6 ? 1 : 2);
  }
}

void paragraph_starts_at_an_indent(void ** /*state*/) {
  DrawnPage page(1100, 1400);
  page.write(100, 150, kLeft);
  page.write(180, 150 + 8 * kPitch, "Nobody had slept that night.\n");
  page.write(100, 150 + 9 * kPitch, kRight);
  FastCall call;
  call.read({page.image()});
  assert_int_equal(call.count(GPUIMG_LEVEL_BLOCK), 1);
  assert_int_equal(call.count(GPUIMG_LEVEL_PARAGRAPH), 2);
  assert_int_equal(call.element(GPUIMG_LEVEL_PARAGRAPH, 0).child_count, 8);
}

void page_is_read_at_any_angle(void ** /*state*/) {
  DrawnPage page = two_columns();
  for (const double degrees : {1.5, -9.0, 30.0, 90.0, 180.0, 266.0}) {
    expect_read(page.turned(degrees), two_columns_text());
  }
}

void boxes_of_a_turned_page_lie_on_its_own_pixels(void ** /*state*/) {
  DrawnPage page = one_column();
  FastCall upright;
  upright.read({page.image()});
  FastCall sideways;
  sideways.read({page.turned(90).image()});
  assert_int_equal(sideways.count(GPUIMG_LEVEL_WORD), upright.count(GPUIMG_LEVEL_WORD));
  for (int64_t i = 0; i < upright.count(GPUIMG_LEVEL_WORD); ++i) {
    const gpuimg_element before = upright.element(GPUIMG_LEVEL_WORD, i);
    const gpuimg_element after = sideways.element(GPUIMG_LEVEL_WORD, i);
    assert_int_equal(after.left, before.top);
    assert_int_equal(after.top, page.width - before.left - before.width);
    assert_true(after.width == before.height && after.height == before.width);
  }
}

// Their shapes do not show which way is up.
void capitals_upside_down_are_turned(void ** /*state*/) {
  const std::string text = "KEEP THE GATE CLOSED\nAT ALL TIMES DURING\nTHE WINTER SEASON\n";
  DrawnPage page(1000, 400);
  page.write(80, 120, text);
  expect_read(page.turned(180), text);
}

void curved_lines_are_followed(void ** /*state*/) {
  DrawnPage page = two_columns();
  expect_read(
      page.mapped(page.width, page.height + 100,
                  [&](double x, double y) { return std::pair(x, y - 110 * std::pow(x / page.width, 3)); }),
      two_columns_text());
}

void uneven_light_and_grain_are_no_ink(void ** /*state*/) {
  DrawnPage page = two_columns();
  std::minstd_rand random(1);
  page.paint(page.all(), [&](int x, int, int grey) {
    return (40 + 0.8 * grey) * (0.2 + 0.8 * x / page.width) + static_cast<double>(random() % 7);
  });
  expect_read(page, two_columns_text());
}

void light_text_is_read_on_a_dark_page_or_panel(void ** /*state*/) {
  for (const Area &dark : {two_columns().all(), Area{950, 270, 900, 640}, Area{50, 40, 1800, 190}}) {
    DrawnPage page = two_columns();
    page.paint(dark, [](int, int, int grey) { return 235 - 0.8 * grey; });
    expect_read(page, two_columns_text());
  }
}

void grey_print_is_read_beside_black(void ** /*state*/) {
  DrawnPage page(1000, 1400);
  page.write(100, 150, kLeft);
  page.write(100, 150 + 8 * kPitch, kRight, 150);
  expect_read(page, std::string(kLeft) + kRight);
}

void borders_specks_rules_and_pictures_give_no_text(void ** /*state*/) {
  DrawnPage page(1900, 1700);
  page.write(400, 170, kHeading, 0, 2);
  page.write(100, 350, kLeft);
  page.write(1000, 350, kRight);
  page.write(500, 1600, "Waves on the outer wall\n");
  page.fill({0, 0, 45, page.height}, 0);
  page.fill({0, 0, page.width, 30}, 0);
  page.fill({100, 240, 1700, 4}, 0);
  page.fill({950, 300, 3, 580}, 0);
  std::minstd_rand random(2);
  page.paint({300, 950, 1300, 550}, [&](int x, int y, int) {
    return static_cast<double>(random() % 256) < 128 + 120 * std::sin(x / 70.0) * std::cos(y / 45.0) ? 0
                                                                                                     : 255;
  });
  for (int speck = 0; speck < 300; ++speck) {
    page.fill({static_cast<int>(random() % page.width), static_cast<int>(random() % page.height), 2, 2}, 0);
  }
  expect_read(page, two_columns_text() + "Waves on the outer wall\n");
}

void underlined_words_are_read(void ** /*state*/) {
  DrawnPage page = one_column();
  for (int line = 0; line < 8; ++line) {
    page.fill({100, 149 + line * kPitch, 800, 4}, 0);
  }
  expect_read(page, kLeft);
}

void small_print_is_kept_under_a_large_title(void ** /*state*/) {
  DrawnPage page(2000, 900);
  page.write(100, 300, "Sea and Shore\n", 0, 5);
  page.write(800, 600, "by\n\nMary Hale\n");
  expect_read(page, "Sea and Shore by Mary Hale");
}

void bullet_is_told_from_a_letter(void ** /*state*/) {
  DrawnPage page(1000, 400);
  page.write(150, 120, "Check the nets daily\nMend the torn sails\n");
  page.write(100, 120 + 2 * kPitch, "a fresh mast is needed\n");
  for (const int y : {103, 103 + kPitch}) {
    page.paint({100, y - 10, 20, 20},
               [y](int x, int row, int) { return std::hypot(x - 110, row - y) < 9 ? 0 : 255; });
  }
  expect_text(FastCall().read({page.image()}),
              "• Check the nets daily\n• Mend the torn sails\na fresh mast is needed\n");
}

void table_is_read_row_by_row(void ** /*state*/) {
  DrawnPage page(1500, 700);
  page.write(100, 150, "Herring\nSalmon\nLobster\nOyster\nHaddock\nTurbot\n");
  page.write(650, 150, "1250\n348\n975\n4620\n783\n592\n");
  page.write(1100, 150, "March\nJune\nAugust\nApril\nJanuary\nOctober\n");
  for (const int x : {70, 620, 1070, 1400}) {
    page.fill({x, 95, 3, 6 * kPitch}, 0);
  }
  for (int rule = 0; rule <= 6; ++rule) {
    page.fill({70, 95 + rule * kPitch + 2, 1333, 2}, 0);
  }
  FastCall call;
  expect_near(call.read({page.image()}),
              "Herring 1250 March\nSalmon 348 June\nLobster 975 August\nOyster 4620 April\n"
              "Haddock 783 January\nTurbot 592 October\n");
}

void smudged_cell_keeps_its_place_in_the_row(void ** /*state*/) {
  DrawnPage page(1700, 300);
  page.write(900, 150, "8648\n");
  std::minstd_rand random(5);
  for (int blot = 0; blot < 110; ++blot) {
    page.fill({900 + static_cast<int>(random() % 105), 112 + static_cast<int>(random() % 33), 6, 6}, 0);
  }
  FastCall call;
  expect_text(call.read({page.image()}), "");
  page.write(100, 150, "Herring\n");
  page.write(500, 150, "1250\n");
  page.write(1300, 150, "March\n");
  call.read({page.image()});
  assert_true(call.count(GPUIMG_LEVEL_WORD) >= 4);
  assert_in_range(call.element(GPUIMG_LEVEL_WORD, 2).left, 885, 920);
}

void rows_between_skewed_or_dashed_rules_are_read(void ** /*state*/) {
  for (const auto &[degrees, dash] : {std::pair{1.9, 20}, {-2.4, 20}, {0, 14}}) {
    DrawnPage page(2300, 700);
    std::string truth;
    for (int row = 0; row < 5; ++row) {
      page.write(100, 150 + row * kPitch, "Harbour dues\n");
      page.write(1000, 150 + row * kPitch, "Market share\n");
      page.write(1900, 150 + row * kPitch, "9,486\n");
      truth += "Harbour dues Market share 9,486\n";
      for (int x = 60; x < 2240; x += 20) {
        page.fill({x, 168 + row * kPitch, dash, 3}, 0);
      }
    }
    FastCall call(4);
    expect_near(call.read({page.turned(degrees).image()}), truth);
  }
}

void line_word_and_character_modes_read_a_crop(void ** /*state*/) {
  const auto read = [](const std::string &text, int32_t page_mode) {
    DrawnPage page(700, 76);
    page.write(20, 54, text);
    expect_text(FastCall(page_mode).read({page.image()}), text);
  };
  read(kOneLine, 7);
  read(kOneLine, 13);
  read("harbour\n", 8);
  read("7\n", 10);
}

void line_mode_leaves_out_a_frame_and_cut_off_lines(void ** /*state*/) {
  DrawnPage page(1000, 130);
  page.write(60, 10, kLeft);
  page.fill({10, 0, 4, page.height}, 0);
  page.fill({985, 0, 4, page.height}, 0);
  expect_text(FastCall(7).read({page.image()}), "dawn, and the fishing boats\n");
}

void blank_paper_gives_no_text_in_any_mode(void ** /*state*/) {
  DrawnPage page(600, 500);
  std::minstd_rand random(3);
  page.paint(page.all(),
             [&](int x, int, int) { return 200 + x / 20.0 + static_cast<double>(random() % 12); });
  for (const int32_t page_mode : {3, 4, 6, 7, 8, 10, 13}) {
    expect_text(FastCall(page_mode).read({page.image()}), "");
  }
}

void noise_of_any_shape_gives_next_to_no_text(void ** /*state*/) {
  std::minstd_rand random(4);
  for (const auto &[width, height] :
       {std::pair(700, 700), std::pair(1, 900), std::pair(900, 1), std::pair(17, 5000)}) {
    for (const unsigned percent : {5, 30, 50, 95}) {
      DrawnPage page(width, height);
      page.paint(page.all(), [&](int, int, int) { return random() % 100 < percent ? 0 : 255; });
      FastCall call;
      assert_in_range(call.read({page.image()}).size(), 0, 20);
    }
  }
}

// Each way up costs a whole analysis, and a large enough page of noise always has a mark that passes for
// text.
void stray_mark_among_noise_is_read_one_way_up(void ** /*state*/) {
  const auto lines_read = [](int specks_height) {
    DrawnPage page(2000, 2000);
    page.paint({0, 0, 2000, specks_height}, [](int x, int y, int) { return x % 3 + y % 3 == 0 ? 0 : 255; });
    DrawnPage mark(300, 200);
    mark.write(100, 120, "kGk\n");
    mark = mark.turned(180);
    page.paint({900, 1700, 300, 200}, [&](int x, int y, int) { return mark.at(x - 900, y - 1700); });
    FastCall call;
    call.read({page.image()});
    return call.report.number("lines");
  };
  assert_true(lines_read(0) > 1);
  assert_true(lines_read(1500) == 1);
}

// Without what differs between a transcript and its page: the style of quotes, spaces before punctuation, and
// hyphens at the ends of lines.
std::u32string plain(std::string text) {
  for (const auto &[from, to] : std::initializer_list<std::pair<std::string, const char *>>{{"-\n", ""},
                                                                                            {"“", "\""},
                                                                                            {"”", "\""},
                                                                                            {"‘", "'"},
                                                                                            {"’", "'"},
                                                                                            {" ;", ";"},
                                                                                            {" :", ":"},
                                                                                            {" !", "!"},
                                                                                            {" ?", "?"}}) {
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at)) {
      text.replace(at, from.size(), to);
    }
  }
  return characters_of(text);
}

struct Tally {
  int64_t errors = 0;
  int64_t characters = 0;
};

// For each image in the folder, by its truth.
std::vector<Tally> read_folder(const std::string &folder) {
  std::vector<std::string> files;
  for (const auto &entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".txt") {
      files.push_back(entry.path());
    }
  }
  FastCall call;
  expect_ok(run_on_files(call, files), call.report);
  std::vector<Tally> tallies;
  for (const std::string &file : files) {
    const std::u32string truth = plain(read_file(std::filesystem::path(file).replace_extension(".gt.txt")));
    const std::u32string text = plain(call.element(GPUIMG_LEVEL_PAGE, std::ssize(tallies)).text);
    tallies.push_back({count_errors(truth, text), std::ssize(truth)});
  }
  assert_false(tallies.empty());
  return tallies;
}

void real_books_have_under_12_errors_in_1000(void ** /*state*/) {
  Tally total;
  for (const Tally &page : read_folder(data_path("books"))) {
    total = {total.errors + page.errors, total.characters + page.characters};
  }
  assert_in_range(total.errors, 0, total.characters * 12 / 1000);
}

void each_awkward_scan_has_under_2_errors_in_100(void ** /*state*/) {
  for (const Tally &page : read_folder(data_path("awkward"))) {
    assert_in_range(page.errors, 0, page.characters / 50);
  }
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(columns_are_read_one_after_the_other),
      cmocka_unit_test(modes_without_columns_read_across_the_page),
      cmocka_unit_test(paragraph_starts_at_an_indent),
      cmocka_unit_test(page_is_read_at_any_angle),
      cmocka_unit_test(boxes_of_a_turned_page_lie_on_its_own_pixels),
      cmocka_unit_test(capitals_upside_down_are_turned),
      cmocka_unit_test(curved_lines_are_followed),
      cmocka_unit_test(uneven_light_and_grain_are_no_ink),
      cmocka_unit_test(light_text_is_read_on_a_dark_page_or_panel),
      cmocka_unit_test(grey_print_is_read_beside_black),
      cmocka_unit_test(borders_specks_rules_and_pictures_give_no_text),
      cmocka_unit_test(underlined_words_are_read),
      cmocka_unit_test(small_print_is_kept_under_a_large_title),
      cmocka_unit_test(bullet_is_told_from_a_letter),
      cmocka_unit_test(table_is_read_row_by_row),
      cmocka_unit_test(smudged_cell_keeps_its_place_in_the_row),
      cmocka_unit_test(rows_between_skewed_or_dashed_rules_are_read),
      cmocka_unit_test(line_word_and_character_modes_read_a_crop),
      cmocka_unit_test(line_mode_leaves_out_a_frame_and_cut_off_lines),
      cmocka_unit_test(blank_paper_gives_no_text_in_any_mode),
      cmocka_unit_test(noise_of_any_shape_gives_next_to_no_text),
      cmocka_unit_test(stray_mark_among_noise_is_read_one_way_up),
      cmocka_unit_test(real_books_have_under_12_errors_in_1000),
      cmocka_unit_test(each_awkward_scan_has_under_2_errors_in_100),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
