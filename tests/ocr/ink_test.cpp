// The fast engine loses no text, whatever its colour, ground, size or direction, and says what it cannot
// read.
#include <random>

#include "ocr/exact_reading.hpp"

using namespace testing;

namespace {

ColourPage page_in(const Rgb &paper, const Rgb &even_ink, const Rgb &odd_ink) {
  ColourPage page(560, 320, paper);
  for (size_t i = 0; i < kLines.size(); ++i) {
    page.print(lettering(kLines.at(i), 1100, 2), 10, 10 + 48 * static_cast<int>(i),
               i % 2 == 0 ? even_ink : odd_ink);
  }
  return page;
}

void ink_of_any_colour_is_read(void ** /*state*/) {
  expect_read(page_in(kWhite, kBlack, {255, 230, 0}), all_lines());
  expect_read(page_in(kWhite, kBlack, {200, 200, 200}), all_lines());
  expect_read(page_in(kBlack, kWhite, {190, 0, 0}), all_lines());
  expect_read(page_in({128, 128, 128}, kWhite, kBlack), all_lines());
}

void ink_as_light_as_its_ground_is_read(void ** /*state*/) {
  expect_read(page_in({40, 110, 200}, {230, 45, 45}, {230, 45, 45}), all_lines());
  expect_read(page_in({226, 226, 226}, kBlack, {255, 255, 0}), all_lines());
}

void selected_words_stay_in_their_line(void ** /*state*/) {
  ColourPage page = page_in(kWhite, kBlack, kBlack);
  page.for_each_sample({104, 64, 460, 40}, [](int, int, int channel, int sample) {
    constexpr Rgb kSelection{0, 120, 215};
    return 255 - (255 - kSelection.at(channel)) * sample / 255;
  });
  expect_read(page, all_lines());
}

void dark_sidebar_is_read_beside_a_light_page(void ** /*state*/) {
  ColourPage page(900, 700, kWhite);
  page.fill({0, 0, 200, 700}, {50, 50, 50});
  page.print(lettering("Boats\nNets\nMarket\n", 380, 2), 0, 300, {200, 200, 200});
  page.print(lettering(all_lines(), 1100, 2), 260, 10, kBlack);
  expect_read(page, all_lines() + "Boats Nets Market");
}

void highlighter_hides_nothing(void ** /*state*/) {
  for (const Rgb &marker : {Rgb{60, 220, 60}, Rgb{255, 90, 170}}) {
    ColourPage page = page_in(kWhite, kBlack, kBlack);
    page.for_each_sample({130, 72, 200, 70}, [&](int, int, int channel, int sample) {
      return marker.at(channel) * sample / 255;
    });
    expect_read(page, all_lines());
  }
}

void white_or_black_letters_show_on_a_transparent_page(void ** /*state*/) {
  for (const Rgb &ink : {kWhite, kBlack}) {
    ColourPage page = ColourPage::transparent(560, 240);
    page.print(lettering(all_lines(), 1100, 2), 0, 0, ink);
    expect_read(page, all_lines());
  }
}

void title_is_read_on_grainy_grey_paper(void ** /*state*/) {
  DrawnPage page(1400, 1800);
  page.write(200, 600, kLines[0]);
  std::minstd_rand random(1);
  DrawnPage grain(page.width / 3 + 1, page.height / 3 + 1);
  grain.paint(grain.all(), [&](int, int, int) { return random() % 24 + (random() % 50 == 0 ? 0 : 14); });
  page.paint(page.all(), [&](int x, int y, int grey) { return 55 + grey / 3 + grain.at(x / 3, y / 3); });
  expect_read(page, kLines[0]);
}

void note_is_read_in_any_direction_beside_the_text(void ** /*state*/) {
  for (const double degrees : {90, 180, 270}) {
    ColourPage page(1250, 620, kWhite);
    page.print(lettering(all_lines(), 1100, 2), 80, 20, kBlack);
    page.print(lettering("Received by the harbour office\n", 1000, 2).turned(degrees),
               degrees == 180 ? 80 : 10, degrees == 180 ? 400 : 20, kBlack);
    expect_read(page, all_lines() + "Received by the harbour office");
  }
}

void lone_digits_are_read_at_any_size(void ** /*state*/) {
  DrawnPage page(1200, 900);
  page.write(60, 100, kLines[0]);
  page.write(30, 420, "5\n", 0, 5);
  page.write(60, 600, kLines[1]);
  page.write(580, 840, "7\n");
  expect_read(page, std::string(kLines[0]) + "5\n" + kLines[1] + "7");
}

void lone_capitals_are_read(void ** /*state*/) {
  DrawnPage page(1200, 900);
  page.write(60, 100, kLines[0]);
  page.write(500, 350, "B\n");
  page.write(60, 600, kLines[1]);
  page.write(580, 840, "G\n");
  expect_read(page, std::string(kLines[0]) + "B\n" + kLines[1] + "G");
}

void light_heading_on_a_grainy_grey_band_is_read(void ** /*state*/) {
  DrawnPage page(1500, 500);
  page.fill({60, 90, 1300, 100}, 70);
  page.write(120, 155, "Harbour dues\n", 240);
  page.write(1000, 155, "Market share\n", 240);
  page.write(120, 270, kLines[0]);
  page.write(120, 340, kLines[1]);
  page = page.turned(1.2);
  std::minstd_rand random(1);
  page.paint(page.all(),
             [&](int, int, int grey) { return std::min(grey, 235) + static_cast<int>(random() % 31) - 15; });
  expect_read(page, std::string("Harbour dues Market share\n") + kLines[0] + kLines[1]);
}

void dot_matrix_print_is_read(void ** /*state*/) {
  const std::string text = "SEVEN BOATS RETURNED\nFROM THE NORTH SHORE\n";
  DrawnPage page = lettering(text, 1000);
  page = page.mapped(2 * page.width, 2 * page.height, [](double x, double y) {
    const bool is_dot = std::fmod(x, 5) < 3 && std::fmod(y, 5) < 3;
    return is_dot ? std::pair(std::floor(x / 5) * 5 / 2, std::floor(y / 5) * 5 / 2) : std::pair(-1.0, -1.0);
  });
  expect_read(page, text);
}

void print_of_double_height_is_read(void ** /*state*/) {
  const std::string text = "Summer meadow 12.50\nBalance due now 38.96\n";
  DrawnPage page = lettering(text, 800);
  page = page.mapped(page.width, 5 * page.height / 2,
                     [](double x, double y) { return std::pair(x, 2 * y / 5); });
  expect_read(reduced(page, 2), text);
}

void fax_with_oblong_pixels_is_read_and_boxed_in_them(void ** /*state*/) {
  DrawnPage page = lettering(all_lines(), 1100);
  page = page.mapped(page.width, page.height / 3, [](double x, double y) { return std::pair(x, 3 * y); });
  gpuimg_image fax = page.image();
  fax.y_dpi = fax.x_dpi / 3;
  FastCall call;
  assert_in_range(count_errors(all_lines(), call.read({fax})), 0, 1);
  const gpuimg_element last = call.element(GPUIMG_LEVEL_LINE, 5);
  assert_in_range(last.top, (24 + 5 * kPitch) / 3 - 3, (24 + 5 * kPitch) / 3 + 3);
}

void leaders_give_no_letters(void ** /*state*/) {
  for (const int pitch : {12, 28}) {
    DrawnPage page(1300, 400);
    page.write(60, 100, "Preface\nHerring\nStorms\nMarkets\n");
    page.write(1150, 100, "11\n38\n64\n92\n");
    for (int line = 0; line < 4; ++line) {
      for (int x = 290; x < 1130; x += pitch) {
        page.fill({x, 96 + line * kPitch, 5, 5}, 0);
      }
    }
    expect_text(FastCall().read({page.image()}), "Preface 11\nHerring 38\nStorms 64\nMarkets 92\n");
  }
}

void signs_and_points_are_kept(void ** /*state*/) {
  const std::array<std::string, 3> columns{"-5\n40\n-8.0\n-11.3\n", "31\n-7.5\n-9\n2.1\n",
                                           "-2\n-14.9\n7.1\n-6\n"};
  DrawnPage page(1100, 400);
  for (size_t i = 0; i < columns.size(); ++i) {
    page.write(100 + 350 * static_cast<int>(i), 90, columns.at(i));
  }
  for (const int reduction : {1, 2}) {
    expect_read(reduced(page, reduction), "-5 31 -2 40 -7.5 -14.9 -8.0 -9 7.1 -11.3 2.1 -6");
  }
  DrawnPage crop(130, 56);
  crop.write(4, 48, "-7.5\n");
  for (const int32_t page_mode : {7, 8, 13}) {
    expect_text(FastCall(page_mode).read({crop.image()}), "-7.5\n");
  }
}

// The 1 stands on a hairline that is too pale for the threshold.
void pale_serif_is_no_decimal_point(void ** /*state*/) {
  constexpr int kHairline = 192;
  DrawnPage page(900, 200);
  page.write(100, 90, "Room\n");
  page.fill({300, 88, 22, 2}, kHairline);
  page.fill({308, 50, 5, 40}, 0);
  page.fill({301, 53, 7, 3}, 0);
  page.write(328, 90, "05 is open\n");
  expect_read(reduced(page, 2), "Room 105 is open");
}

void crop_without_any_margin_is_read(void ** /*state*/) {
  for (const std::string text : {"336.62\n", "but\n", "795.63\n"}) {
    DrawnPage page = lettering(text, 300, 2);
    int left = page.width;
    int top = page.height;
    int right = 0;
    int bottom = 0;
    page.paint(page.all(), [&](int x, int y, int grey) {
      if (grey < 128) {
        std::tie(left, top, right, bottom) =
            std::tuple(std::min(left, x), std::min(top, y), std::max(right, x), std::max(bottom, y));
      }
      return grey;
    });
    DrawnPage crop(right + 1 - left, bottom + 1 - top);
    crop.paint(crop.all(), [&](int x, int y, int) { return page.at(left + x, top + y); });
    expect_text(FastCall(7).read({crop.image()}), text);
  }
}

void digits_in_boxes_make_one_number(void ** /*state*/) {
  const std::string digits = "4508926";
  for (const int gap : {0, 14}) {
    DrawnPage page(1200, 240);
    page.write(40, 140, "Order number\n");
    for (int i = 0; i < std::ssize(digits); ++i) {
      const int left = 500 + i * (64 + gap);
      page.fill({left, 80, 67, 86}, 0);
      page.fill({left + 3, 83, 61, 80}, 255);
      page.write(left + 20, 140, digits.substr(i, 1) + "\n");
    }
    expect_read(page, "Order number " + digits);
  }
}

void small_capitals_are_lower_case(void ** /*state*/) {
  ColourPage page(1100, 200, kWhite);
  page.print(lettering("B\n", 80), 0, 40, kBlack);
  DrawnPage rest(1000, 300);
  rest.write(4, 192, "ARNABAS\n", 0, 2);
  page.print(reduced(rest, 3), 60, 40, kBlack);
  page.print(lettering("sailed on Monday\n", 600), 270, 40, kBlack);
  expect_read(page, "Barnabas sailed on Monday");
}

void footnote_number_is_no_quote(void ** /*state*/) {
  ColourPage page(1300, 200, kWhite);
  DrawnPage line = lettering("The boats returned before noon.\n", 1100);
  int end = line.width - 1;
  while (line.at(end, 62) != 0) {
    --end;
  }
  page.print(line, 0, 40, kBlack);
  DrawnPage number(200, 200);
  number.write(10, 120, "28\n", 0, 2);
  page.print(reduced(number, 3), end + 3, 46, kBlack);
  expect_read(page, "The boats returned before noon.28");
}

void shaded_cells_are_read_through_their_screen(void ** /*state*/) {
  DrawnPage page(1300, 560);
  page.paint({640, 20, 600, 500},
             [](int x, int y, int) { return (x + y / 4 % 2 * 3) % 6 < 2 && y % 4 < 2 ? 0 : 255; });
  page.write(60, 100, "Herring\nSalmon\nLobster\nOyster\nHaddock\nTurbot\n");
  page.write(760, 100, "1250\n3480\n9752\n4620\n7835\n5926\n");
  expect_read(page, "Herring 1250 Salmon 3480 Lobster 9752 Oyster 4620 Haddock 7835 Turbot 5926");
}

// Mirrored letters stand in lines, but are none that the language has.
void unread_ink_is_counted_and_warned_of(void ** /*state*/) {
  DrawnPage print = lettering(all_lines(), 1100);
  DrawnPage page(1100, 900);
  page.write(24, 800, kLines[0]);
  page.paint(print.all(), [&](int x, int y, int) { return print.at(print.width - 1 - x, y); });
  FastCall call;
  expect_contains(call.read({page.image()}), kLines[0]);
  assert_in_range(call.report.number("unread_lines"), 3, 6);
  assert_true(call.report.number("unread_pages") == 1);
  expect_contains(gpuimg_report_warning(call.report, 0), "could not be read");
}

Rgb random_colour(std::minstd_rand &random) {
  return {static_cast<int>(random() % 256), static_cast<int>(random() % 256),
          static_cast<int>(random() % 256)};
}

// Each line has its own ink, size and ground; the page has grain, and may have a note up or down its side.
void every_line_is_found_on_random_pages(void ** /*state*/) {
  constexpr int kLeastContrast = 110;
  for (size_t seed = 1; seed <= 24; ++seed) {
    std::minstd_rand random(seed * 7919);
    const auto colour_on = [&](const Rgb &ground) {
      for (;;) {
        const Rgb colour = random_colour(random);
        for (size_t c = 0; c < colour.size(); ++c) {
          if (std::abs(colour.at(c) - ground.at(c)) >= kLeastContrast) {
            return colour;
          }
        }
      }
    };
    const Rgb paper = seed % 3 == 0 ? kWhite : random_colour(random);
    ColourPage page(1260, 800, paper);
    for (int i = 0; i < 5; ++i) {
      const DrawnPage line = lettering(kLines.at(i), 1100, 1 + static_cast<int>(random() % 3));
      const Rgb ground = random() % 3 == 0 ? colour_on(paper) : paper;
      page.fill({130, 30 + 150 * i, line.width, line.height}, ground);
      page.print(line, 130, 30 + 150 * i, colour_on(ground));
    }
    page.print(lettering(kLines[5], 1100, 2).turned(seed % 2 == 0 ? 90 : 270), 30, 100, colour_on(paper));
    const unsigned grain = 1 + random() % 3 * 6;
    page.for_each_sample(page.all(), [&](int, int, int, int sample) {
      return sample + static_cast<int>(random() % grain - grain / 2);
    });
    const std::string text = FastCall().read({page.image()});
    if (count_errors(all_lines(), text) > 3) {
      fail_msg("seed %zu:\n%s", seed, text.c_str());
    }
  }
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(ink_of_any_colour_is_read),
      cmocka_unit_test(ink_as_light_as_its_ground_is_read),
      cmocka_unit_test(selected_words_stay_in_their_line),
      cmocka_unit_test(dark_sidebar_is_read_beside_a_light_page),
      cmocka_unit_test(highlighter_hides_nothing),
      cmocka_unit_test(white_or_black_letters_show_on_a_transparent_page),
      cmocka_unit_test(title_is_read_on_grainy_grey_paper),
      cmocka_unit_test(note_is_read_in_any_direction_beside_the_text),
      cmocka_unit_test(lone_digits_are_read_at_any_size),
      cmocka_unit_test(lone_capitals_are_read),
      cmocka_unit_test(light_heading_on_a_grainy_grey_band_is_read),
      cmocka_unit_test(dot_matrix_print_is_read),
      cmocka_unit_test(print_of_double_height_is_read),
      cmocka_unit_test(fax_with_oblong_pixels_is_read_and_boxed_in_them),
      cmocka_unit_test(leaders_give_no_letters),
      cmocka_unit_test(signs_and_points_are_kept),
      cmocka_unit_test(pale_serif_is_no_decimal_point),
      cmocka_unit_test(crop_without_any_margin_is_read),
      cmocka_unit_test(digits_in_boxes_make_one_number),
      cmocka_unit_test(small_capitals_are_lower_case),
      cmocka_unit_test(footnote_number_is_no_quote),
      cmocka_unit_test(shaded_cells_are_read_through_their_screen),
      cmocka_unit_test(unread_ink_is_counted_and_warned_of),
      cmocka_unit_test(every_line_is_found_on_random_pages),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
