// Pages from files, against the tesseract command.
#include "ocr/ocr_call.hpp"

using namespace testing;

namespace {

void save(const gpuimg_image &image, const std::string &path) {
  const Report report;
  gpuimg_writer *writer = nullptr;
  expect_ok(gpuimg_writer_open(nullptr, path.c_str(), nullptr, &writer, report), report);
  expect_ok(gpuimg_writer_write(writer, &image, report), report);
  expect_ok(gpuimg_writer_finish(writer, report), report);
  gpuimg_writer_close(writer);
}

void skip_without_the_command() {
  if (!std::filesystem::exists(TESSERACT_COMMAND)) {
    skip();
  }
}

std::string text_by_the_command(const std::string &file, const std::string &flags = "") {
  const TemporaryFolder folder;
  const std::string command = "OMP_THREAD_LIMIT=1 '" TESSERACT_COMMAND "' '" + file + "' '" + folder / "out" +
                              "' -c page_separator= " + flags + " 2>/dev/null";
  assert_int_equal(std::system(command.c_str()), 0);
  return read_file(folder / "out.txt");
}

void unreadable_file_costs_one_page_and_pages_know_their_file(void ** /*state*/) {
  const TemporaryFolder folder;
  save(page_of(kOneLine).image(), folder / "good.png");
  write_file(folder / "bad.png", "no picture");
  OcrCall call;
  expect_error(run_on_files(call, {folder / "bad.png", folder / "good.png"}), call.report,
               GPUIMG_ERROR_PARTIAL, "bad.png");
  expect_text(call.text(), std::string("\f") + kOneLine);
  expect_contains(call.element(GPUIMG_LEVEL_PAGE, 0).error, "bad.png");
  expect_text(call.element(GPUIMG_LEVEL_PAGE, 1).source, folder / "good.png");
}

void own_page_reads_as_with_the_command(void ** /*state*/) {
  skip_without_the_command();
  const TemporaryFolder folder;
  save(page_of("Tide tables, 1911\n\n\nHigh water came at 4:05 and\nagain at 16:40 (see p. 12).\n").image(),
       folder / "page.jpg");
  OcrCall call(GPUIMG_ENGINE_TESSERACT);
  expect_ok(run_on_files(call, {folder / "page.jpg"}), call.report);
  expect_contains(call.text(), "High water");
  expect_text(call.text(), text_by_the_command(folder / "page.jpg"));
}

// One engine reads them all, while the command starts afresh for each.
void bilevel_grey_and_colour_scans_read_as_with_the_command(void ** /*state*/) {
  const std::vector<std::string> files = {data_path("books/a013.tif"), data_path("pages/grey_lucasta.jpg"),
                                          data_path("pages/fra_cat035.jpg")};
  skip_without_the_command();
  const auto context = make_context(1);
  OcrCall call(GPUIMG_ENGINE_TESSERACT);
  call.context = context.get();
  expect_ok(run_on_files(call, files), call.report);
  for (int64_t page = 0; page < std::ssize(files); ++page) {
    expect_text(call.element(GPUIMG_LEVEL_PAGE, page).text, text_by_the_command(files[page]));
  }
}

void dpi_option_acts_as_the_commands(void ** /*state*/) {
  const std::string file = data_path("awkward/wrong_dpi.png");
  skip_without_the_command();
  OcrCall call(GPUIMG_ENGINE_TESSERACT);
  expect_ok(run_on_files(call, {file}), call.report);
  const std::string as_tagged = call.text();
  expect_text(as_tagged, text_by_the_command(file));
  call.options.dpi = 300;
  expect_ok(run_on_files(call, {file}), call.report);
  assert_true(call.text() != as_tagged);
  expect_text(call.text(), text_by_the_command(file, "--dpi 300"));
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(unreadable_file_costs_one_page_and_pages_know_their_file),
      cmocka_unit_test(own_page_reads_as_with_the_command),
      cmocka_unit_test(bilevel_grey_and_colour_scans_read_as_with_the_command),
      cmocka_unit_test(dpi_option_acts_as_the_commands),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
