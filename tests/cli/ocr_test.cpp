#include "samples/typeset_page.hpp"

#include "cli/shell.hpp"

namespace testing {
namespace {

std::string line(int number) {
  return std::string("Order ").append(std::to_string(number)).append(" more lamps today\n");
}

void write_lines(const std::string &path, const std::vector<int> &numbers) {
  const Report report;
  const Writer writer = open_writer(path);
  for (const int number : numbers) {
    samples::Page page = samples::typeset(line(number), 1200);
    const gpuimg_image image = page.image();
    expect_ok(gpuimg_writer_write(writer.get(), &image, report), report);
  }
  expect_ok(gpuimg_writer_finish(writer.get(), report), report);
}

// a.tif has two pages, b.png one.
void write_inputs(const Shell &shell) {
  write_lines(shell / "a.tif", {22, 33});
  write_lines(shell / "b.png", {66});
}

void text_is_printed_in_order_with_form_feeds(void **) {
  const Shell shell;
  write_inputs(shell);
  const std::string text = shell.run("ocr b.png a.tif --report r.json", 0, "on cpu").out;
  assert_true(text == line(66) + "\f" + line(22) + "\f" + line(33));
  assert_true(shell.json("r.json")["engine"] == "fast");
}

void flags_reach_the_engine_and_text_reaches_base_txt(void **) {
  const Shell shell;
  write_inputs(shell);
  const Outcome outcome = shell.run(
      "ocr -c tessedit_char_blacklist=z a.tif b.png -o -text --format txt -l eng --psm 6 --dpi 300 --pages "
      "2- "
      "--engine tesseract");
  assert_true(outcome.out.empty() && read_file(shell / "-text.txt") == line(33) + "\f" + line(66));
  assert_true(shell.run("ocr b.png -c tessedit_char_blacklist=6").out.find('6') == std::string::npos);
  shell.run("ocr b.png --tessdata-dir nowhere", 1, "nowhere");
}

void each_input_gets_its_own_text_and_a_bad_one_none(void **) {
  const Shell shell;
  write_inputs(shell);
  write_file(shell / "bad.png", read_file(shell / "b.png").substr(0, 200));
  shell.run("ocr a.tif bad.png gone.tif b.png --out-dir d", 1, "with 2 errors");
  assert_true(read_file(shell / "d/a.txt") == line(22) + "\f" + line(33) &&
              read_file(shell / "d/b.txt") == line(66));
  assert_int_equal(shell.count("d"), 2);
}

void an_output_that_cannot_be_written_costs_only_itself(void **) {
  const Shell shell;
  write_inputs(shell);
  std::filesystem::create_directories(shell / "d/a.txt");
  shell.run("ocr a.tif b.png --out-dir d", 1, "d/a.txt: cannot be written");
  assert_true(read_file(shell / "d/b.txt") == line(66));
}

void folders_lists_and_standard_input_stand_for_their_pages(void **) {
  const Shell shell;
  write_inputs(shell);
  std::filesystem::create_directory(shell / "in");
  write_lines(shell / "in/p10.png", {10});
  write_lines(shell / "in/p9.png", {99});
  write_file(shell / "list", "a.tif\r\n");
  assert_true(shell.run("ocr in list - <b.png").out ==
              line(99) + "\f" + line(10) + "\f" + line(22) + "\f" + line(33) + "\f" + line(66));
  shell.run("ocr in list --out-dir d", 0, "3 files");
  assert_true(read_file(shell / "d/p10.txt") == line(10) &&
              read_file(shell / "d/a.txt") == line(22) + "\f" + line(33));
}

void each_format_is_written_unless_it_exists_or_is_another_shards(void **) {
  const Shell shell;
  write_inputs(shell);
  shell.run("ocr a.tif b.png --out-dir d --format txt,alto --shard 1/2");
  assert_true(shell.count("d") == 2 && shell.has("d/b.txt") && shell.has("d/b.xml"));
  write_file(shell / "d/a.txt", "old");
  shell.run("ocr a.tif b.png --out-dir d --format txt,alto --skip-existing", 0, "1 file (1 more skipped)");
  assert_true(read_file(shell / "d/a.txt") == "old");
  expect_contains(read_file(shell / "d/a.xml"), "CONTENT=\"33\"");
}

void outputs_that_would_clash_or_lose_an_input_are_refused(void **) {
  const Shell shell;
  write_inputs(shell);
  write_file(shell / "list.txt", "b.png\n");
  shell.run("ocr b.png --format txt,tsv", 2, "cannot share standard output");
  shell.run("ocr b.png --format doc", 2, "'doc'");
  shell.run("ocr b.png --preview ./b.png", 2, "would replace b.png, which is an input");
  shell.run("ocr list.txt -o list", 2, "would replace list.txt, which is an input");
  shell.run("ocr list.txt --preview b.png", 2, "would replace b.png, which is an input");
  write_file(shell / "bad.pdf", "%PDF-1.4");
  shell.run("ocr bad.pdf b.png -o bad --format pdf", 2, "would replace bad.pdf, which is an input");
  assert_int_equal(shell.count(), 4);
}

void pages_count_within_each_input_of_a_folder(void **) {
  const Shell shell;
  write_inputs(shell);
  shell.run("ocr a.tif b.png --out-dir d --pages 1");
  assert_true(read_file(shell / "d/a.txt") == line(22) && read_file(shell / "d/b.txt") == line(66));
}

void a_failed_page_keeps_its_place(void **) {
  const Shell shell;
  write_inputs(shell);
  assert_true(shell.run("ocr gone.tif b.png", 1, "gone.tif").out == std::string("\f").append(line(66)));
}

void a_closed_output_is_an_error(void **) {
  const Shell shell;
  write_inputs(shell);
  shell.run("ocr b.png 1</dev/null", 1, "standard output: cannot be written");
}

void ctrl_c_keeps_the_old_text_and_leaves_nothing_else(void **) {
  const Shell shell;
  write_lines(shell / "a.tif", std::vector<int>(100, 22));
  write_file(shell / "b.txt", "old");
  const Outcome outcome = shell.interrupt("ocr a.tif a.tif a.tif a.tif -o b --threads 1");
  assert_int_equal(outcome.status, 1);
  expect_contains(outcome.err, "interrupted");
  assert_true(read_file(shell / "b.txt") == "old" && shell.count() == 2);
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(text_is_printed_in_order_with_form_feeds),
      cmocka_unit_test(flags_reach_the_engine_and_text_reaches_base_txt),
      cmocka_unit_test(each_input_gets_its_own_text_and_a_bad_one_none),
      cmocka_unit_test(an_output_that_cannot_be_written_costs_only_itself),
      cmocka_unit_test(folders_lists_and_standard_input_stand_for_their_pages),
      cmocka_unit_test(each_format_is_written_unless_it_exists_or_is_another_shards),
      cmocka_unit_test(outputs_that_would_clash_or_lose_an_input_are_refused),
      cmocka_unit_test(pages_count_within_each_input_of_a_folder),
      cmocka_unit_test(a_failed_page_keeps_its_place),
      cmocka_unit_test(a_closed_output_is_an_error),
      cmocka_unit_test(ctrl_c_keeps_the_old_text_and_leaves_nothing_else),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
