// Headings and captions are read whatever their slant, their ink and their ground.
#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <utility>

#include "ocr/exact_reading.hpp"

using namespace testing;

namespace {

const char *const kHeading = "Morning Market\n";

// With two lines of plain print below y.
ColourPage page_with_text(int y) {
  ColourPage page(900, y + 120, kWhite);
  page.print(lettering(std::string(kLines[0]) + kLines[1], 1100, 2), 40, y, kBlack);
  return page;
}

std::string with_text(const std::string &heading) {
  return heading + kLines[0] + kLines[1];
}

// From dark to nearly white.
void paint_photo(ColourPage &page, const Area &area) {
  page.for_each_sample(area, [](int x, int y, int channel, int) {
    const double folds = std::sin(x / 60.0 + channel / 4.0 + std::sin(y / 31.0));
    return std::min(static_cast<int>(160 + 120 * folds), 232);
  });
}

void slanted_heading_is_read(void ** /*state*/) {
  for (const double degrees : {-35, -12, 9, 20, 44}) {
    for (const bool is_on_a_banner : {false, true}) {
      DrawnPage letters = lettering(kHeading, 480);
      DrawnPage banner(letters.width, letters.height);
      banner.fill(banner.all(), is_on_a_banner ? 0 : 255);
      ColourPage page = page_with_text(440);
      page.print(banner.turned(degrees), 40, 10, {190, 60, 20});
      page.print(letters.turned(degrees), 40, 10, is_on_a_banner ? kWhite : Rgb{20, 30, 140});
      expect_read(page, with_text(kHeading));
    }
  }
}

void slanted_lines_keep_their_order(void ** /*state*/) {
  const std::string note = std::string(kLines[2]) + kLines[3] + kLines[4];
  ColourPage page = page_with_text(300);
  page.print(reduced(lettering(note, 1000).turned(18), 2), 40, 10, kBlack);
  expect_read(page, with_text(note));
}

void outlined_heading_is_read(void ** /*state*/) {
  for (const Rgb &ink : {kWhite, Rgb{250, 220, 60}}) {
    ColourPage page = page_with_text(140);
    for (int i = 0; i < 25; ++i) {
      page.print(lettering(kHeading, 600), 38 + i % 5, 18 + i / 5, {60, 20, 90});
    }
    page.print(lettering(kHeading, 600), 40, 20, ink);
    expect_read(page, with_text(kHeading));
  }
}

void heading_on_a_glossy_bar_is_read(void ** /*state*/) {
  ColourPage page = page_with_text(140);
  page.for_each_sample({30, 20, 700, 100}, [](int, int y, int channel, int) {
    const int blue = Rgb{30, 80, 190}.at(channel);
    const double shine = std::exp(-std::pow((y - 52) / 14.0, 2));
    return static_cast<int>(blue + shine * (232 - blue));
  });
  page.print(lettering(kHeading, 600), 60, 20, kWhite);
  expect_read(page, with_text(kHeading));
}

void white_letters_are_read_across_the_pale_parts_of_a_photo(void ** /*state*/) {
  ColourPage page = page_with_text(220);
  paint_photo(page, {0, 0, 900, 200});
  const std::string caption = "People hurried down the street\n";
  page.print(lettering(caption, 1100), 0, 50, kWhite);
  expect_read(page, with_text(caption));
}

void white_credit_is_read_up_the_side_of_a_photo(void ** /*state*/) {
  for (const double degrees : {90, -90}) {
    ColourPage page = page_with_text(540);
    paint_photo(page, {0, 0, 900, 530});
    page.print(lettering(kLines[0], 1000, 2).turned(degrees), 800, 10, kWhite);
    expect_read(page, with_text("") + kLines[0]);
  }
}

void few_lines_beside_a_large_photo_tell_the_way_up(void ** /*state*/) {
  DrawnPage page(1100, 1000);
  std::minstd_rand random(2);
  for (int i = 0; i < 90; ++i) {
    DrawnPage scrap = reduced(
        lettering(std::string(1, "&%@#"[i % 4]) + "\n", 200).turned(static_cast<double>(random() % 360)), 2);
    const int left = static_cast<int>(random() % 1000);
    page.paint({left, 8 * i, scrap.width, scrap.height},
               [&](int x, int y, int grey) { return std::min<int>(grey, scrap.at(x - left, y - 8 * i)); });
  }
  page.write(60, 900, kLines[0]);
  for (const double degrees : {90, 180, 270}) {
    DrawnPage turned = page.turned(degrees);
    expect_contains(FastCall().read({turned.image()}), "The harbour was quiet before dawn");
  }
}

void tall_numeral_in_a_heading_is_read(void ** /*state*/) {
  for (const int scale : {2, 3}) {
    DrawnPage page(1100, 400);
    page.write(60, 170, "Lesson\n");
    page.write(270, 170, "2\n", 0, scale);
    page.write(305 + 28 * scale, 170, "Boats\n");
    page.write(60, 280, std::string(kLines[0]) + kLines[1]);
    expect_read(page, with_text("Lesson 2 Boats\n"));
  }
}

// A share of the squares of `side` pixels is black.
DrawnPage on_speckle(const std::string &text, int side, double share, bool is_bold = true) {
  DrawnPage page(1200, 330);
  std::minstd_rand random(5);
  for (int y = 20; y < 130; y += side) {
    for (int x = 20; x < 1180; x += side) {
      page.fill({x, y, side, side}, static_cast<double>(random() % 1000) < 1000 * share ? 0 : 255);
    }
  }
  page.write(60, 90, text);
  page.write(61, 91, is_bold ? text : "\n");
  page.write(60, 220, kLines[0]);
  page.write(60, 220 + kPitch, kLines[1]);
  return page;
}

void print_on_coarse_speckle_is_read(void ** /*state*/) {
  for (const int side : {2, 3}) {
    expect_read(on_speckle(kLines[2], side, 0.25), with_text(kLines[2]));
  }
}

void speckle_alone_is_no_text(void ** /*state*/) {
  for (const int side : {2, 3}) {
    expect_read(on_speckle("\n", side, 0.25), with_text(""));
  }
}

double unread_lines_of(DrawnPage page) {
  FastCall call;
  expect_contains(call.read({page.image()}), kLines[0]);
  return call.report.number("unread_lines");
}

void illegible_print_on_speckle_is_reported(void ** /*state*/) {
  DrawnPage page = on_speckle(kLines[2], 3, 0.25);
  DrawnPage mirror = page;
  page.paint({0, 0, page.width, 140}, [&](int x, int y, int) { return mirror.at(page.width - 1 - x, y); });
  assert_true(unread_lines_of(page) >= 1);
}

void thin_print_among_heavy_blots_is_reported(void ** /*state*/) {
  for (const int side : {4, 5, 6}) {
    for (const double share : {0.3, 0.4}) {
      assert_true(unread_lines_of(on_speckle(kLines[2], side, share, false)) >= 1);
      assert_true(unread_lines_of(on_speckle("\n", side, share)) == 0);
    }
  }
}

void sideways_note_under_blots_is_reported(void ** /*state*/) {
  DrawnPage note = on_speckle(kLines[2], 4, 0.3, false).turned(90);
  DrawnPage page(1400, 1200);
  page.paint({0, 0, 140, 1200}, [&](int x, int y, int) { return note.at(x, y); });
  for (int line = 0; line < 9; ++line) {
    page.write(240, 120 + line * kPitch, kLines[line % 3]);
  }
  assert_true(unread_lines_of(page) == 1);
}

void page_under_blots_is_reported_whichever_way_it_lies(void ** /*state*/) {
  DrawnPage page(1300, 800);
  std::minstd_rand random(5);
  for (int y = 0; y < page.height; y += 4) {
    for (int x = 0; x < page.width; x += 4) {
      page.fill({x, y, 4, 4}, random() % 1000 < 300 ? 0 : 255);
    }
  }
  for (int line = 0; line < 8; ++line) {
    page.write(140, 120 + 80 * line, kLines[line % 3]);
  }
  for (const double degrees : {0, 90, 180, 270}) {
    FastCall call;
    call.read({page.turned(degrees).image()});
    assert_true(call.report.number("unread_lines") >= 8);
    assert_true(call.report.number("unread_pages") == 1);
  }
}

void woven_pattern_is_neither_text_nor_unread(void ** /*state*/) {
  DrawnPage page(1100, 700);
  page.paint({60, 20, 960, 480}, [](int x, int y, int) {
    const double radius = std::hypot(x % 30 - 15, y % 40 - 20);
    return radius < 12 && radius > 5 ? 0 : 255;
  });
  page.write(60, 590, kLines[0]);
  page.write(60, 590 + kPitch, kLines[1]);
  expect_read(page, with_text(""));
}

void figures_are_read_with_their_labels(void ** /*state*/) {
  for (const bool is_label_first : {true, false}) {
    DrawnPage page(1500, 420);
    page.write(60, 70, kLines[0]);
    int x = 60;
    for (const auto &[label, figure] :
         {std::pair("Boats\n", "25\n"), {"Nets\n", "67\n"}, {"Crates\n", "243\n"}}) {
      page.write(x, is_label_first ? 190 : 380, label);
      page.write(x, is_label_first ? 350 : 300, figure, 0, 3);
      x += 480;
    }
    expect_read(page, kLines[0] + std::string(is_label_first ? "Boats 25 Nets 67 Crates 243"
                                                             : "25 Boats 67 Nets 243 Crates"));
  }
}

// As from a soft ribbon at a high resolution: no two neighbouring pixels differ by much.
void pale_blurred_print_is_not_taken_for_a_panel(void ** /*state*/) {
  DrawnPage page(1100, 560);
  page.write(60, 90, all_lines(), 110);
  std::minstd_rand random(3);
  page.paint(page.all(), [](int, int, int grey) { return std::min(grey, 195); });
  for (int pass = 0; pass < 6; ++pass) {
    DrawnPage old = page;
    page.paint({1, 1, page.width - 2, page.height - 2}, [&](int x, int y, int) {
      int sum = 4;
      for (int i = 0; i < 9; ++i) {
        sum += old.at(x + i % 3 - 1, y + i / 3 - 1);
      }
      return sum / 9;
    });
  }
  page.paint(page.all(), [&](int, int, int grey) { return grey + static_cast<int>(random() % 5); });
  expect_read(page, all_lines());
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(slanted_heading_is_read),
      cmocka_unit_test(slanted_lines_keep_their_order),
      cmocka_unit_test(outlined_heading_is_read),
      cmocka_unit_test(heading_on_a_glossy_bar_is_read),
      cmocka_unit_test(white_letters_are_read_across_the_pale_parts_of_a_photo),
      cmocka_unit_test(white_credit_is_read_up_the_side_of_a_photo),
      cmocka_unit_test(few_lines_beside_a_large_photo_tell_the_way_up),
      cmocka_unit_test(tall_numeral_in_a_heading_is_read),
      cmocka_unit_test(print_on_coarse_speckle_is_read),
      cmocka_unit_test(speckle_alone_is_no_text),
      cmocka_unit_test(illegible_print_on_speckle_is_reported),
      cmocka_unit_test(thin_print_among_heavy_blots_is_reported),
      cmocka_unit_test(sideways_note_under_blots_is_reported),
      cmocka_unit_test(page_under_blots_is_reported_whichever_way_it_lies),
      cmocka_unit_test(woven_pattern_is_neither_text_nor_unread),
      cmocka_unit_test(figures_are_read_with_their_labels),
      cmocka_unit_test(pale_blurred_print_is_not_taken_for_a_panel),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
