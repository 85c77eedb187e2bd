// Where the commands write, and what they must not replace.
#include "faults/files/folder_state.hpp"

#include "cli/shell.hpp"

namespace testing {
namespace {

void no_output_replaces_another_input(void **) {
  const Shell shell;
  fs::current_path(shell / "");
  fs::create_directories("in");
  for (const char *name : {"a.tif", "k.tif", "a_0000.tif", "in/a.tif", "in/b.tif", "list.png"}) {
    write_pages(name, {random_page(GPUIMG_U8, 16, 16)});
  }
  fs::create_symlink("k.tif", "link.tif");
  write_file("list.txt", "list.png\nk.tif\n");
  write_file("words.txt", "lamp\n");
  write_file("empty.png", "");
  const Files before = files_here();
  const std::vector<std::pair<const char *, std::string>> cases = {
      {"denoise in b.tif --dirac 1 --noise in/b.tif", "in/b.tif"},
      {"denoise in out/ --dirac 1 --noise in", "in/a.tif"},
      {"denoise in in/a.tif --dirac 1", "in/a.tif"},
      {"denoise list.txt b.tif --preview list.png", "list.png"},
      {"denoise a.tif link.tif --psi k.tif", "k.tif"},
      {"denoise a.tif b.tif --noise-sample in --noise in/a.tif", "in/a.tif"},
      {"denoise a.tif ./ --psi a_0000.tif", "a_0000.tif"},
      {"denoise a.tif --out-dir in --psi in/a.tif", "in/a.tif"},
      {"canny a.tif k.tif --mask k.tif", "k.tif"},
      {"canny list.txt b.tif --points list.txt", "list.txt"},
      {"canny empty.png b.png --report empty.png", "empty.png"},
      {"ocr list.txt --out-dir .", "list.txt"},
      {"ocr a.tif -o words -c user_words_file=words.txt", "words.txt"},
      {"ocr in --preview in/", "in/a.tif"}};
  for (const auto &[arguments, input] : cases) {
    shell.run(arguments, 2, "would replace " + input + ", which is an input");
    assert_true(files_here() == before);
  }
  shell.run("denoise in in --dirac 1 --noise ./in2/");
  shell.run("denoise a.tif ./ --psi k.tif");
  fs::current_path("/");
}

void the_extension_of_the_output_chooses_the_format(void **) {
  const Shell shell;
  write_pages(shell / "a.png", {words()});
  shell.run("ocr a.png -o one.pdf");
  shell.run("ocr a.png -o two.txt");
  shell.run("ocr a.png -o three.PDF --format txt,pdf");
  shell.run("ocr a.png -o four.pdf --format txt");
  shell.run("ocr a.png -o five.1");
  for (const char *name : {"one.pdf", "three.PDF"}) {
    assert_true(read_file(shell / name).starts_with("%PDF"));
  }
  for (const char *name : {"two.txt", "three.txt", "four.pdf.txt", "five.1.txt"}) {
    assert_true(read_file(shell / name) == "Crate 66\n");
  }
  assert_int_equal(shell.count(), 7);
}

void skipping_redoes_a_file_until_none_of_its_pages_fails(void **) {
  for (const std::string flags : {"--format txt", "--format pdf", "--format txt --pages 1-"}) {
    const Shell shell;
    const Page small = words();
    Page tall = small;
    tall.bytes.resize(small.bytes.size() * 2, 255);
    tall.height *= 2;
    write_pages(shell / "a.tif", {small, tall});
    write_pages(shell / "b.png", {small});
    const std::string command = "ocr a.tif b.png --out-dir d --skip-existing " + flags;
    const std::string limit = " --pixel-limit " + std::to_string(small.bytes.size());
    shell.run(command + limit, 1, "page 2");
    shell.run(command + limit, 1, "1 file (1 more skipped)");
    shell.run(command, 0, "1 file (1 more skipped)");
    assert_int_equal(shell.count("d"), 2);
    assert_true(shell.has("d/a.pdf") || read_file(shell / "d/a.txt") == "Crate 66\n\fCrate 66\n");
    shell.run(command, 0, "0 files (2 more skipped)");
  }
}

void a_dash_prints_the_report(void **) {
  const Shell shell;
  write_pages(shell / "a.png", {random_page(GPUIMG_U8, 16, 16)});
  assert_true(nlohmann::json::parse(shell.run("canny a.png b.png --report -").out)["output"] == "b.png");
  assert_true(nlohmann::json::parse(shell.run("canny a.png --bogus --report -", 2).out)["status"] ==
              GPUIMG_ERROR_ARGUMENT);
  for (const std::string command : {"canny a.png -", "ocr a.png"}) {
    assert_true(shell.run(command + " --report -", 2, "both be written to standard output").out.empty());
  }
  assert_int_equal(shell.count(), 2);
}

void a_dash_prints_one_image_in_the_format_of_the_input(void **) {
  const Shell shell;
  for (const std::string name : {"a.png", "a.tif", "a.npy", "a.mrc", "a.jpg"}) {
    write_pages(shell / name, {random_page(GPUIMG_U8, 24, 16)});
    for (const std::string command : {"denoise --dirac 1 ", "canny "}) {
      const std::string saved = name == "a.jpg" && command == "canny " ? "b.png" : "b" + name.substr(1);
      shell.run(std::string(command).append(name).append(" ").append(saved));
      for (const std::string &files : {name + " -", "- - <" + name}) {
        assert_true(shell.run(command + files).out == read_file(shell / saved));
      }
    }
  }
  shell.run("denoise a.png b.png --dirac 1 --noise n.tif");
  assert_true(shell.run("denoise a.png b.png --dirac 1 --noise -").out == read_file(shell / "n.tif"));
  shell.run("denoise a.png - --noise -", 2, "standard output");
  write_file(shell / "junk", "not an image");
  assert_true(shell.run("canny - - <junk", 1, "standard input: is not").out.empty());
  assert_false(shell.has("-"));
}

void control_characters_of_names_are_escaped_in_messages(void **) {
  Shell shell;
  const std::string name = "'a\x1b[2J\n.png'";
  const auto expect_escaped = [&](const std::string &arguments, int status) {
    const std::string message = shell.run(arguments, status, "a\\x1b[2J\\n.png").err;
    assert_true(message.find('\x1b') == std::string::npos && message.find("J\n") == std::string::npos);
  };
  expect_escaped("canny " + name + " b.png", 1);
  expect_escaped("ocr " + name + " gone.png", 1);
  expect_escaped("canny b.png " + name + " --points " + name, 2);
  expect_escaped(name, 2);
  shell.program = GPUIMG_TESSERACT;
  expect_escaped("gone.png - " + name, 1);
}

void config_files_are_read_as_editors_save_them(void **) {
  Shell shell;
  shell.program = GPUIMG_TESSERACT;
  write_pages(shell / "a.tif", {words(), words()});
  const std::u16string wide = u"\uFEFFpage_separator \u00e9\U0001F600\r\n# a comment\r\n";
  std::string little;
  std::string big;
  for (const char16_t unit : wide) {
    little += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
    big += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  }
  for (const std::string &config : {little, big, std::string("\uFEFFpage_separator \u00e9\U0001F600\r\r")}) {
    write_file(shell / "c.txt", config);
    assert_true(shell.run("a.tif - c.txt").out == "Crate 66\n\u00e9\U0001F600Crate 66\n");
  }
  shell.run("a.tif c c.txt", 1, "would replace c.txt");
  write_file(shell / "c.txt", little.substr(2));
  shell.run("a.tif - c.txt", 1, "c.txt stands where a config file belongs, but is not text");
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(no_output_replaces_another_input),
      cmocka_unit_test(the_extension_of_the_output_chooses_the_format),
      cmocka_unit_test(skipping_redoes_a_file_until_none_of_its_pages_fails),
      cmocka_unit_test(a_dash_prints_the_report),
      cmocka_unit_test(a_dash_prints_one_image_in_the_format_of_the_input),
      cmocka_unit_test(control_characters_of_names_are_escaped_in_messages),
      cmocka_unit_test(config_files_are_read_as_editors_save_them),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
