// Text, hOCR, TSV, ALTO and previews, and how a call's outputs share its pages.
#include "ocr/output/output_call.hpp"

using namespace testing;

namespace {

std::string numbers(std::initializer_list<int64_t> values, const char *separator) {
  std::string text;
  for (const int64_t value : values) {
    text.append(text.empty() ? "" : separator).append(std::to_string(value));
  }
  return text;
}

std::string formatted(const OutputCall &call, int32_t format) {
  const char *text = nullptr;
  expect_ok(gpuimg_document_format(call.document.get(), format, &text, call.report), call.report);
  return text;
}

void formats_give_each_word_its_box_in_tesseracts_layouts(void ** /*state*/) {
  samples::Page page = two_lines();
  OutputCall call;
  expect_ok(call.on_images({page.image(), page.image()}), call.report);
  const gpuimg_element word = call.element(GPUIMG_LEVEL_WORD, 6);
  assert_string_equal(word.text, "&");

  const std::string hocr = formatted(call, GPUIMG_OUTPUT_HOCR);
  expect_contains(hocr,
                  "id='page_2' title='image \"unknown\"; bbox 0 0 1100 340; ppageno 1; scan_res 300 300'>");
  expect_contains(hocr,
                  "<span class='ocrx_word' id='word_2_7' title='bbox " +
                      numbers({word.left, word.top, word.left + word.width, word.top + word.height}, " ") +
                      "; x_wconf " + std::to_string(static_cast<int>(word.confidence)) + "'>&amp;</span>");
  assert_int_equal(count_of(hocr, "; baseline "), 4);
  assert_true(hocr.ends_with("</html>\n") && count_of(hocr, "<span") == count_of(hocr, "</span>"));

  const std::string tsv = formatted(call, GPUIMG_OUTPUT_TSV);
  assert_true(tsv.starts_with(
      "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext\n"
      "1\t1\t0\t0\t0\t0\t0\t0\t1100\t340\t-1\t\n"));
  expect_contains(tsv,
                  "\n5\t2\t1\t1\t2\t2\t" + numbers({word.left, word.top, word.width, word.height}, "\t"));
  assert_int_equal(count_of(tsv, "\t"), 11 * count_of(tsv, "\n"));

  const std::string alto = formatted(call, GPUIMG_OUTPUT_ALTO);
  expect_contains(alto, "<String ID=\"string_16\" HPOS=\"" + std::to_string(word.left) + "\" VPOS=\"" +
                            std::to_string(word.top) + "\" WIDTH=\"" + std::to_string(word.width));
  expect_contains(alto, "CONTENT=\"&amp;\"/><SP ");
  assert_true(count_of(alto, "ID=\"line_0\"") == 1 && alto.ends_with("</alto>\n"));
}

void lines_tell_their_baselines(void ** /*state*/) {
  samples::Page page = two_lines();
  OutputCall call;
  expect_ok(call.on_images({page.image()}), call.report);
  const gpuimg_element line = call.element(GPUIMG_LEVEL_LINE, 1);
  constexpr double kBaseline = samples::Page::kMargin + samples::Page::kLinePitch;
  assert_true(std::abs(line.start_y - kBaseline) < 4 && std::abs(line.end_y - kBaseline) < 4);
  assert_true(line.end_x - line.start_x > 0.9 * static_cast<double>(line.width));
  assert_true(line.x_height > 15 && line.x_height < 35 && line.x_dpi == 300);
}

void streamed_outputs_are_what_the_document_gives(void ** /*state*/) {
  const TemporaryFolder folder;
  samples::Page page = two_lines();
  for (const int32_t format :
       {GPUIMG_OUTPUT_TEXT, GPUIMG_OUTPUT_HOCR, GPUIMG_OUTPUT_TSV, GPUIMG_OUTPUT_ALTO}) {
    OutputCall call;
    call.add_file(format, folder / "out");
    const std::string &streamed = call.add_memory(format);
    expect_ok(call.on_images({page.image(), page.image()}), call.report);
    assert_true(streamed == formatted(call, format) && streamed == read_file(folder / "out"));
    assert_int_equal(count_of(streamed, "lamps"), 2);
  }
}

void file_names_cannot_break_the_markup(void ** /*state*/) {
  const TemporaryFolder folder;
#ifdef __APPLE__
  const std::string stray = "\x02\x02\x02";  // its file system takes only UTF-8
#else
  const std::string stray = "\xFF\xC0\xAF";
#endif
  const std::string path = folder / ("<a href='x'>&\"\n\x01" + stray + "\u00E9.png");
  save(path, two_lines().image());
  OutputCall call;
  expect_ok(call.on_files({path}), call.report);
  for (const int32_t format : {GPUIMG_OUTPUT_HOCR, GPUIMG_OUTPUT_ALTO}) {
    expect_contains(formatted(call, format),
                    "/&lt;a href=&#39;x&#39;&gt;&amp;&quot;&#10;\uFFFD\uFFFD\uFFFD\uFFFD\u00E9.png");
  }
}

void each_output_takes_its_own_pages_and_one_without_a_sound_page_does_not_appear(void ** /*state*/) {
  const TemporaryFolder folder;
  save(folder / "a.png", two_lines().image());
  write_file(folder / "bad.png", "no picture");
  OutputCall call;
  call.add_file(GPUIMG_OUTPUT_HOCR, folder / "last").first_page = 2;
  call.add_file(GPUIMG_OUTPUT_TEXT, folder / "first").page_count = 2;
  gpuimg_ocr_output &bad = call.add_file(GPUIMG_OUTPUT_ALTO, folder / "bad");
  bad.first_page = 1;
  bad.page_count = 1;
  expect_error(call.on_files({folder / "a.png", folder / "bad.png", folder / "a.png"}), call.report,
               GPUIMG_ERROR_PARTIAL, "bad.png");
  assert_true(read_file(folder / "first") == std::string(kTwoLines) + "\f");
  expect_contains(read_file(folder / "last"), "ppageno 0");
  assert_int_equal(count_entries(folder.path()), 4);
}

void an_output_that_fails_costs_only_itself(void ** /*state*/) {
  const TemporaryFolder folder;
  samples::Page page = two_lines();
  OutputCall call;
  call.keeps_document = false;
  call.add_file(GPUIMG_OUTPUT_HOCR, folder / "nowhere/a.hocr");
  expect_error(call.on_images({page.image()}), call.report, GPUIMG_ERROR_FILE,
               "nowhere/a.hocr: cannot be written");
  const std::string &text = call.add_memory(GPUIMG_OUTPUT_TEXT);
  expect_error(call.on_images({page.image()}), call.report, GPUIMG_ERROR_PARTIAL, "nowhere/a.hocr");
  assert_true(text == kTwoLines && gpuimg_report_failure_count(call.report) == 1);
}

void a_write_callback_cancels_and_older_files_stay(void ** /*state*/) {
  const TemporaryFolder folder;
  write_file(folder / "old", "old");
  samples::Page page = two_lines();
  OutputCall call;
  call.add_file(GPUIMG_OUTPUT_TSV, folder / "old");
  call.add_file(GPUIMG_OUTPUT_ALTO, folder / "new");
  call.add_file(GPUIMG_OUTPUT_TEXT, "").write = [](void *, const void *, size_t) { return 1; };
  expect_error(call.on_images({page.image(), page.image()}), call.report, GPUIMG_ERROR_CANCELLED,
               "write callback");
  assert_true(read_file(folder / "old") == "old" && count_entries(folder.path()) == 1);
}

void a_call_that_is_cancelled_keeps_the_files_that_are_whole(void ** /*state*/) {
  const TemporaryFolder folder;
  samples::Page page = two_lines();
  OutputCall call;
  call.add_file(GPUIMG_OUTPUT_TEXT, folder / "first").page_count = 1;
  call.add_file(GPUIMG_OUTPUT_PDF, folder / "both");
  call.options.on_page = [](void *, int64_t number, const gpuimg_document *) { return number == 1 ? 1 : 0; };
  expect_error(call.on_images({page.image(), page.image()}), call.report, GPUIMG_ERROR_CANCELLED, "callback");
  assert_true(read_file(folder / "first") == kTwoLines && count_entries(folder.path()) == 1);
}

void the_preview_has_colour_on_each_page(void ** /*state*/) {
  const TemporaryFolder folder;
  samples::Page page = two_lines();
  OutputCall call;
  call.add_file(GPUIMG_OUTPUT_PREVIEW, folder / "p.tif");
  expect_ok(call.on_images({page.image(), page.image()}), call.report);
  const Page drawn = read_page(open_reader({folder / "p.tif"}), 1);
  assert_true(drawn.width == page.width && drawn.channels == 3);
  int64_t coloured = 0;
  for (size_t i = 0; i < drawn.bytes.size(); i += 3) {
    coloured += drawn.bytes[i] != drawn.bytes[i + 1] ? 1 : 0;
  }
  assert_true(coloured > 1000);

  call.outputs.clear();
  call.add_file(GPUIMG_OUTPUT_PREVIEW, folder / "pages/");
  expect_ok(call.on_images({page.image(), page.image()}), call.report);
  assert_int_equal(count_entries(folder / "pages"), 2);
}

void wrong_outputs_are_refused_before_any_page_is_read(void ** /*state*/) {
  const TemporaryFolder folder;
  samples::Page page = two_lines();
  const auto refused = [&](gpuimg_status status, const char *cause, const auto &prepare) {
    OutputCall call;
    call.options.on_page = [](void *, int64_t, const gpuimg_document *) { return 1; };
    prepare(call);
    expect_error(call.on_images({page.image(), page.image()}), call.report, status, cause);
  };
  refused(GPUIMG_ERROR_ARGUMENT, "format 10", [&](OutputCall &call) { call.add_file(10, folder / "a"); });
  refused(GPUIMG_ERROR_ARGUMENT, "either a path",
          [](OutputCall &call) { call.add_file(GPUIMG_OUTPUT_TSV, ""); });
  refused(GPUIMG_ERROR_ARGUMENT, "needs a path",
          [](OutputCall &call) { call.add_memory(GPUIMG_OUTPUT_PREVIEW); });
  refused(GPUIMG_ERROR_ARGUMENT, "pages are 0 to 1",
          [&](OutputCall &call) { call.add_file(GPUIMG_OUTPUT_TSV, folder / "a").page_count = 3; });
  refused(GPUIMG_ERROR_ARGUMENT, "both be written", [&](OutputCall &call) {
    call.add_file(GPUIMG_OUTPUT_TSV, folder / "a");
    call.add_file(GPUIMG_OUTPUT_PDF, folder / "a");
  });
  refused(GPUIMG_ERROR_UNSUPPORTED, "holds one page",
          [&](OutputCall &call) { call.add_file(GPUIMG_OUTPUT_PREVIEW, folder / "a.png"); });
  assert_int_equal(count_entries(folder.path()), 0);

  OutputCall call;
  expect_ok(call.on_images({page.image()}), call.report);
  const char *text = "";
  expect_error(gpuimg_document_format(call.document.get(), GPUIMG_OUTPUT_PDF, &text, call.report),
               call.report, GPUIMG_ERROR_ARGUMENT, "among the call's outputs");
  assert_null(text);
}

void languages_are_listed_in_order(void ** /*state*/) {
  const TemporaryFolder folder;
  std::filesystem::create_directory(folder / "script");
  for (const char *name : {"fra.traineddata", "deu.traineddata", "script/Latin.traineddata", "pdf.ttf"}) {
    write_file(folder / name, "");
  }
  const Report report;
  expect_ok(gpuimg_ocr_languages(nullptr, folder.path().c_str(), report), report);
  assert_true(report.text("languages") == "deu+fra+script/Latin");
  expect_ok(gpuimg_ocr_languages(nullptr, nullptr, report), report);
  assert_true(std::filesystem::exists(report.text("tessdata_dir") + "/eng.traineddata"));
  expect_error(gpuimg_ocr_languages(nullptr, (folder / "none").c_str(), report), report, GPUIMG_ERROR_MODEL,
               "none");
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(formats_give_each_word_its_box_in_tesseracts_layouts),
      cmocka_unit_test(lines_tell_their_baselines),
      cmocka_unit_test(streamed_outputs_are_what_the_document_gives),
      cmocka_unit_test(file_names_cannot_break_the_markup),
      cmocka_unit_test(each_output_takes_its_own_pages_and_one_without_a_sound_page_does_not_appear),
      cmocka_unit_test(an_output_that_fails_costs_only_itself),
      cmocka_unit_test(a_write_callback_cancels_and_older_files_stay),
      cmocka_unit_test(a_call_that_is_cancelled_keeps_the_files_that_are_whole),
      cmocka_unit_test(the_preview_has_colour_on_each_page),
      cmocka_unit_test(wrong_outputs_are_refused_before_any_page_is_read),
      cmocka_unit_test(languages_are_listed_in_order),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
