// The fast engine: one answer however it is run, and Tesseract's accuracy in every script that it takes.
#include <allheaders.h>

#include <cmath>

#include "ocr/error_rate.hpp"

#include "ocr/ocr_call.hpp"

using namespace testing;

namespace {

// With all digits of the confidences, which show the least change in the network's output.
std::string words_of(const OcrCall &call) {
  std::ostringstream words;
  for (int64_t index = 0; index < call.count(GPUIMG_LEVEL_WORD); ++index) {
    const gpuimg_element word = call.element(GPUIMG_LEVEL_WORD, index);
    words << word.text << ' ' << word.left << ' ' << word.width << ' ' << std::hexfloat << word.confidence
          << '\n';
  }
  return words.str();
}

std::vector<std::string> device_ids() {
  gpuimg_device_list *listed = nullptr;
  assert_int_equal(gpuimg_device_list_create(nullptr, &listed, nullptr), GPUIMG_OK);
  const Owned<gpuimg_device_list, gpuimg_device_list_destroy> list(listed);
  std::vector<std::string> ids;
  gpuimg_device_info info;
  while (gpuimg_device_list_get(listed, std::ssize(ids), &info, sizeof info) == GPUIMG_OK) {
    ids.emplace_back(info.id);
  }
  return ids;
}

void expect_the_same_words_however_run(const char *language, const std::vector<const char *> &variables) {
  std::vector<samples::Page> pages;
  std::vector<gpuimg_image> images;
  std::string alone;
  for (const char *text : {"Wind and rain\nkept 14 boats in the harbour\nall day.\n", "Qx-7 zlorp\n", "",
                           "It cleared at six,\nand by nine the nets were out again.\n"}) {
    images.push_back(pages.emplace_back(page_of(text)).image());
    OcrCall call(GPUIMG_ENGINE_FAST);
    call.options.device = "cpu";
    call.options.language = language;
    call.variables = variables;
    call.read({images.back()});
    alone += words_of(call);
  }
  expect_contains(alone, "harbour");
  for (const int threads : {1, 5}) {
    const auto context = make_context(threads);
    for (const std::string &device : device_ids()) {
      OcrCall call;
      call.context = context.get();
      call.options.device = device.c_str();
      call.options.language = language;
      call.variables = variables;
      call.read(images);
      expect_text(words_of(call), alone);
      expect_text(call.report.text("engine"), "fast");
      expect_text(call.report.text("device"), device);
      assert_true(call.report.number("lines") >= 6 && call.report.number("network_ms") > 0);
    }
  }
}

void words_are_the_same_on_any_device_thread_count_and_batch(void ** /*state*/) {
  expect_the_same_words_however_run("eng", {});
}

void so_are_those_of_two_languages_with_a_black_list(void ** /*state*/) {
  OcrCall call;
  call.options.language = "deu";
  if (call.run({page_of("").image()}) == GPUIMG_ERROR_MODEL) {
    skip();
  }
  expect_the_same_words_however_run("deu+eng", {"tessedit_char_blacklist=x1"});
}

// Skips the test where the language, the font or the program is missing.
void read_rendered(OcrCall &call, const char *language, const std::string &font, const std::string &text,
                   const std::string &flags = "--xsize 2000 --ysize 800", float scale = 1) {
  const TemporaryFolder folder;
  write_file(folder / "text", text);
  const std::string command = "cd '" + folder.path() + "' && '" TEXT2IMAGE_COMMAND "' --font '" + font +
                              "' --text text --outputbase page --fonts_dir /usr/share/fonts/truetype/" +
                              (font.starts_with("DejaVu") ? "dejavu" : "wqy") +
                              " --fontconfig_tmpdir . --leading 24 " + flags + " >/dev/null 2>&1";
  if (std::system(command.c_str()) != 0) {
    skip();
  }
  if (scale < 1) {
    PIX *page = pixRead((folder / "page.tif").c_str());
    PIX *small = pixScaleToGray(page, scale);
    assert_int_equal(pixWrite((folder / "page.tif").c_str(), small, IFF_TIFF), 0);
    pixDestroy(&page);
    pixDestroy(&small);
  }
  call.options.language = language;
  const gpuimg_status status = run_on_files(call, {folder / "page.tif"});
  if (status == GPUIMG_ERROR_MODEL && call.report.message().find("is not in") != std::string::npos) {
    skip();
  }
  expect_ok(status, call.report);
}

// Spaces do not count where the text has none. On so little text, one character is chance.
void expect_as_accurate(const char *language, const std::string &font, const std::string &text) {
  std::array<int, 2> errors{};
  for (const int32_t engine : {GPUIMG_ENGINE_AUTO, GPUIMG_ENGINE_TESSERACT}) {
    OcrCall call(engine);
    read_rendered(call, language, font, text);
    expect_text(call.report.text("engine"), engine == GPUIMG_ENGINE_AUTO ? "fast" : "tesseract");
    std::array texts = {characters_of(text), characters_of(call.text())};
    for (std::u32string &characters : texts) {
      std::erase(characters, text.find(' ') == std::string::npos ? U' ' : U'\0');
    }
    errors.at(engine == GPUIMG_ENGINE_AUTO ? 0 : 1) = count_errors(texts[0], texts[1]);
    assert_in_range(errors[0], 0, texts[0].size() / 10);
  }
  assert_in_range(errors[0], 0, errors[1] + 1);
}

void german_is_read_as_well_as_by_tesseract(void ** /*state*/) {
  expect_as_accurate("deu", "DejaVu Serif",
                     "Über die Brücke fuhren täglich 120 Wagen, beladen mit Äpfeln, Öl und süßem Wein. Der "
                     "Zöllner grüßte jeden Fahrer und schrieb die Größe der Ladung in sein Buch.");
}

void russian_is_read_as_well_as_by_tesseract(void ** /*state*/) {
  expect_as_accurate("rus", "DejaVu Serif",
                     "Утром над рекой стоял густой туман, и лодки не выходили из гавани. К полудню ветер "
                     "разогнал облака, и рыбаки начали готовить сети для вечернего лова.");
}

void greek_is_read_as_well_as_by_tesseract(void ** /*state*/) {
  expect_as_accurate("ell", "DejaVu Serif",
                     "Το πρωί η θάλασσα ήταν ήσυχη και οι ψαράδες βγήκαν νωρίς από το λιμάνι. Το απόγευμα "
                     "γύρισαν με γεμάτα δίχτυα και πούλησαν τα ψάρια στην αγορά της πόλης.");
}

constexpr const char *kChinese =
    "图书馆每天早上八点开门。学生们在这里阅读历史和科学方面的书籍。管理员把新到的杂志放在窗户"
    "旁边的桌子上。到了晚上还有很多人在安静地学习和工作。";

void chinese_is_read_as_well_as_by_tesseract(void ** /*state*/) {
  expect_as_accurate("chi_sim", "WenQuanYi Micro Hei", kChinese);
}

// The characters are 9 pixels high.
void small_chinese_is_read_by_the_tuned_network_with_or_without_english(void ** /*state*/) {
  for (const char *language : {"chi_sim", "chi_sim+eng", "eng+chi_sim"}) {
    OcrCall call;
    read_rendered(call, language, "WenQuanYi Micro Hei", kChinese, "--xsize 2000 --ysize 800", 0.18F);
    expect_contains(call.report.text("model"), "chi_sim (tuned)");
    std::u32string read = characters_of(call.text());
    std::erase(read, U' ');
    assert_in_range(count_errors(characters_of(kChinese), read), 0, 4);
  }
}

void japanese_is_read_as_well_as_by_tesseract(void ** /*state*/) {
  expect_as_accurate(
      "jpn", "WenQuanYi Micro Hei",
      "図書館は毎朝九時に開きます。学生たちはここで歴史や科学の本を読みます。新しいコンピュータ"
      "は窓の近くにあります。夜になっても多くの人が静かに勉強しています。");
}

void arabic_is_read_as_well_as_by_tesseract(void ** /*state*/) {
  expect_as_accurate(
      "ara", "DejaVu Sans",
      "غادرت السفينة الميناء في الصباح الباكر قبل أن يرتفع الضباب عن النهر وكان معظم الركاب من "
      "الفلاحين الذين يريدون بيع التفاح في سوق المدينة");
}

void vertical_page_is_read_with_the_vertical_model(void ** /*state*/) {
  OcrCall call;
  const std::string text =
      "図書館は毎朝九時に開きます学生たちはここで歴史や科学の本を読みます夜になっても多くの人が静かに勉強して"
      "います";
  read_rendered(call, "jpn_vert", "WenQuanYi Micro Hei", text);  // skips if that model is missing
  read_rendered(call, "jpn", "WenQuanYi Micro Hei", text + text,
                "--xsize 900 --ysize 1400 --writing_mode vertical-upright");
  expect_text(call.report.text("engine"), "fast");
  assert_int_equal(call.element(GPUIMG_LEVEL_LINE, 0).direction, GPUIMG_DIRECTION_TOP_TO_BOTTOM);
  expect_contains(call.text(), "科学");
}

double overlap(const gpuimg_element &a, const gpuimg_element &b) {
  const auto shared = [](int64_t from_a, int64_t size_a, int64_t from_b, int64_t size_b) {
    return std::max<int64_t>(std::min(from_a + size_a, from_b + size_b) - std::max(from_a, from_b), 0);
  };
  const int64_t both = shared(a.left, a.width, b.left, b.width) * shared(a.top, a.height, b.top, b.height);
  return static_cast<double>(both) / static_cast<double>(a.width * a.height + b.width * b.height - both);
}

// Of each of the second's words with the one of the first's that fits it best.
double median_overlap(const OcrCall &first, const OcrCall &second) {
  std::vector<double> overlaps(second.count(GPUIMG_LEVEL_WORD));
  for (int64_t i = 0; i < std::ssize(overlaps); ++i) {
    for (int64_t j = 0; j < first.count(GPUIMG_LEVEL_WORD); ++j) {
      overlaps[i] = std::max(
          overlaps[i], overlap(first.element(GPUIMG_LEVEL_WORD, j), second.element(GPUIMG_LEVEL_WORD, i)));
    }
  }
  std::sort(overlaps.begin(), overlaps.end());
  return overlaps.at(overlaps.size() / 2);
}

void scans_have_tesseracts_accuracy_and_word_boxes(void ** /*state*/) {
  const std::string folder = data_path("pages/");
  for (const auto &[name, language] : {std::pair("eurotext", "eng"), std::pair("frk_kant_17", "frk")}) {
    OcrCall fast(GPUIMG_ENGINE_FAST);
    OcrCall tesseract(GPUIMG_ENGINE_TESSERACT);
    for (OcrCall *call : {&fast, &tesseract}) {
      call->options.language = language;
      call->options.stock_model = 1;  // the same network in both engines
      expect_ok(run_on_files(*call, {folder + name + ".tif"}), call->report);
    }
    const std::string truth = read_file(folder + name + ".gt.txt");
    assert_in_range(count_errors(truth, fast.text()), 0, count_errors(truth, tesseract.text()) * 11 / 10);
    assert_true(median_overlap(fast, tesseract) >= 0.9);
  }
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(words_are_the_same_on_any_device_thread_count_and_batch),
      cmocka_unit_test(so_are_those_of_two_languages_with_a_black_list),
      cmocka_unit_test(german_is_read_as_well_as_by_tesseract),
      cmocka_unit_test(russian_is_read_as_well_as_by_tesseract),
      cmocka_unit_test(greek_is_read_as_well_as_by_tesseract),
      cmocka_unit_test(chinese_is_read_as_well_as_by_tesseract),
      cmocka_unit_test(small_chinese_is_read_by_the_tuned_network_with_or_without_english),
      cmocka_unit_test(japanese_is_read_as_well_as_by_tesseract),
      cmocka_unit_test(vertical_page_is_read_with_the_vertical_model),
      cmocka_unit_test(arabic_is_read_as_well_as_by_tesseract),
      cmocka_unit_test(scans_have_tesseracts_accuracy_and_word_boxes),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
