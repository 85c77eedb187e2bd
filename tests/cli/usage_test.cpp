#include <fstream>
#include <locale>
#include <set>
#include <sstream>

#include "cli/shell.hpp"

namespace testing {
namespace {

void version_and_help_go_to_standard_output(void **) {
  const Shell shell;
  assert_true(shell.run("--version").out == std::string("gpuimg ") + gpuimg_version() + "\n");
  expect_contains(shell.run("--help").out, "denoise");
  expect_contains(shell.run("denoise --help").out, "--gabor");
  assert_true(shell.run("-V").out == shell.run("--version").out);
  assert_true(shell.run("help").out == shell.run("-h").out);
  const std::string help = shell.run("help canny").out;
  assert_true(help == shell.run("canny --help").out);
  assert_true(help.find("gpuimg canny photo.jpg") < help.find("Usage:"));
  assert_true(help.find("Needs:") == help.npos && help.find("Excludes:") == help.npos);
}

void short_flags_do_what_the_long_ones_do(void **) {
  const Shell shell;
  write_pages(shell / "a.png", {random_page(GPUIMG_U8, 16, 16)});
  shell.run("canny a.png b.png");
  assert_true(shell.run("canny -o c.png a.png -q").err.empty());
  assert_true(read_page(shell / "c.png") == read_page(shell / "b.png"));
  shell.run("denoise a.png -o d.png --dirac 1");
  assert_true(std::filesystem::exists(shell / "d.png"));
}

void gpu_is_a_device_where_there_is_one(void **) {
  const Shell shell;
  write_pages(shell / "a.png", {random_page(GPUIMG_U8, 16, 16)});
  const nlohmann::json devices = nlohmann::json::parse(shell.run("devices --json").out)["devices"];
  const bool has_gpu =
      std::any_of(devices.begin(), devices.end(), [](const auto &each) { return each["is_gpu"] == true; });
  shell.run("canny a.png b.png --device gpu", has_gpu ? 0 : 1, has_gpu ? ":" : "there is no GPU");
}

void languages_are_listed_and_wrong_names_get_a_true_cure(void **) {
  const Shell shell;
  write_pages(shell / "a.png", {random_page(GPUIMG_U8, 16, 16)});
  expect_contains('\n' + shell.run("languages").out, "\neng\n");
  for (const char *name : {"en", "en-US", "English", "ENG", "englsh"}) {
    const std::string message =
        shell.run(std::string("ocr a.png --lang ") + name, 1, "did you mean 'eng'?").err;
    assert_true(message.find("apt install") == message.npos);
  }
  shell.run("ocr a.png -l zh-TW --tessdata-dir .", 1,
            "'chi_tra'? If so, install it (apt install tesseract-ocr-chi-tra,");
  assert_true(shell.run("ocr a.png -l klingon", 1, "klingon").err.find("install") == std::string::npos);
}

void an_mp4_gets_the_ffmpeg_pipe(void **) {
  const Shell shell;
  std::ofstream(shell / "a.mp4") << std::string("\0\0\0 ftypisom\0\0\2\0isomiso2avc1mp41", 32);
  for (const char *arguments : {"canny a.mp4 b.mp4", "canny a.mp4 b.png", "canny a.mp4 b.y4m", "ocr a.mp4"}) {
    shell.run(arguments, 1, "ffmpeg -i IN -f yuv4mpegpipe -");
  }
}

std::set<std::string> flags_in(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c != '-' && !std::isalnum(c, std::locale::classic()); },
      ' ');
  std::istringstream words(text);
  std::set<std::string> flags;
  for (std::string word; words >> word;) {
    if (word.size() > 1 && word[0] == '-' && word != "-h" && word != "--help") {
      flags.insert(word);
    }
  }
  return flags;
}

// Scripts use them: add to these lists and to the manual, but never take away.
void each_command_has_its_flags_and_the_manual_has_them_all(void **) {
  const std::string running = " --device --threads --memory-limit --report --quiet -q";
  const std::string on_files =
      running +
      " --out-dir --skip-existing --shard --pixel-limit --page-limit --nesting-limit --child-time-limit";
  const std::vector<std::pair<std::string, std::string>> commands = {
      {"denoise", on_files + " --gabor --gabor3 --dirac --psi --noise-sample --log --no-log --volume "
                             "--spacing --iterations --tolerance --beta --relaxation --boundary --scaling "
                             "--range --rms --precision --jpeg-quality --noise --preview "
                             "-o --kind --along --clip --treat"},
      {"canny", on_files + " --low --high --quantiles --sigma --aperture --l2 --color --gradients --mask "
                           "--points --jpeg-quality -o"},
      {"ocr", on_files + " -o --format --preview -l --lang --psm --dpi --pages --tessdata-dir -c --engine "
                         "--stock-model --redo"},
      {"tune", running},
      {"languages", "--tessdata-dir"},
      {"help", "--man"},
      {"devices", "--json"}};
  const Shell shell;
  const std::set<std::string> in_manual = flags_in(read_file(MANUAL_PAGE));
  for (const auto &[command, names] : commands) {
    const std::string help = shell.run(command + " --help").out;
    const std::set<std::string> flags = flags_in(help.substr(help.find("Usage:")));
    assert_string_equal(nlohmann::json(flags).dump().c_str(), nlohmann::json(flags_in(names)).dump().c_str());
    for (const std::string &flag : flags) {
      if (!in_manual.contains(flag)) {
        fail_msg("%s does not list %s", MANUAL_PAGE, flag.c_str());
      }
    }
  }
}

void devices_lists_the_cpu(void **) {
  const Shell shell;
  assert_true(shell.run("devices").out.starts_with("cpu "));
  const nlohmann::json list = nlohmann::json::parse(shell.run("devices --json").out);
  assert_true(list["devices"][0]["id"] == "cpu" && list["unavailable"].is_array());
}

void wrong_usage_exits_with_2_and_writes_nothing(void **) {
  const Shell shell;
  write_pages(shell / "a.png", {random_page(GPUIMG_U8, 16, 16)});
  const std::vector<std::pair<const char *, const char *>> cases = {
      {"", "name a command"},
      {"blur a.png", "'blur' is not a command"},
      {"cany a.png b.png", "did you mean canny?"},
      {"help denoize", "did you mean denoise?"},
      {"completions", "bash, zsh or fish"},
      {"canny a.png b.png --sigam=2", "no flag --sigam; did you mean --sigma?"},
      {"canny a.png b.png --hihg 9 --low 5", "did you mean --high?"},
      {"ocr a.png --language eng", "did you mean --lang?"},
      {"canny a.png b.png -o c.png", "one input and one output"},
      {"ocr", "no input"},
      {"canny a.png", "one input and one output"},
      {"canny a.png b.png c.png", "one input and one output"},
      {"canny a.png b.xyz", "b.xyz: the extension"},
      {"canny a.png b.png --bogus", "--bogus"},
      {"canny a.png b.png --low 5", "--high"},
      {"canny a.png b.png --low nan --high 5", "low"},
      {"canny a.png b.png --aperture 4", "3|5|7|scharr"},
      {"canny a.png b.png --quantiles", "requires"},
      {"canny a.png b.png --quantiles --low 0.5 --high 2", "quantile"},
      {"canny a.png b.png --sigma -1", "sigma"},
      {"canny a.png b.png --gradients --aperture 5", "excludes"},
      {"canny a.png --out-dir d --points p.csv", "excludes"},
      {"canny a.png b.png --points ./a.png", "--points would replace a.png"},
      {"canny a.png b.png --points b.png", "--points would replace b.png"},
      {"canny a.png b.png --points p --report p", "--report"},
      {"canny a.png b.png --threads -1", "threads"},
      {"canny a.png b.png --device toaster", "toaster"},
      {"canny a.png b.png --memory-limit lots", "--memory-limit"},
      {"canny a.png b.png --skip-existing", "--out-dir"},
      {"canny a.png b.png --report b.png", "--report"},
      {"canny a.png b.png --out-dir ''", "empty"},
      {"canny a.png --out-dir d --shard 2/2", "--shard"},
      {"canny a.png --out-dir .", "would replace a.png, which is an input"},
      {"canny a.png x/a.png --out-dir d --shard 0/2", "both be written to d/a.png"},
      {"denoise a.png b.png --gabor 1,2,3", "LEVEL,SIGMA_X,SIGMA_Y,DEGREES"},
      {"denoise a.png b.png --gabor 1,2,3,x", "--gabor"},
      {"denoise a.png b.png --kind rain", "lines|shadows|streaks"},
      {"denoise a.png b.png --along up", "x|y|z|DEGREES"},
      {"denoise a.png b.png --treat rain", "rain"},
      {"denoise a.png b.png --dirac 1 --psi a.png", "excludes"},
      {"denoise a.png b.png --relaxation 2.5", "relaxation"},
      {"denoise a.png b.jpg --jpeg-quality 0", "--jpeg-quality"},
      {"denoise a.png b.png --range 5,-5", "range"},
      {"ocr a.png a.tif --out-dir d", "both be written to d/a.txt"},
      {"ocr a.png -o d/", "--out-dir"},
      {"ocr a.png -o .", "--out-dir"},
      {"ocr a.png -o b --out-dir d", "excludes"},
      {"ocr a.png -o b --format doc", "--format"},
      {"ocr a.png -o b --psm 99", "page mode"},
      {"ocr a.png -o b -c novalue", "NAME=VALUE"}};
  for (const auto &[arguments, message] : cases) {
    assert_true(shell.run(arguments, 2, message).out.empty());
    assert_int_equal(shell.count(), 1);
  }
}

void failures_exit_with_1_and_write_nothing(void **) {
  const Shell shell;
  const Page page = random_page(GPUIMG_U8, 16, 16);
  write_pages(shell / "a.tif", {page, page});
  shell.run("canny gone.png b.png", 1, "gone.png: cannot be opened");
  shell.run("canny a.tif b.png", 1, "PNG holds one page");
  shell.run("canny a.tif b.tif --device cuda:99", 1, "cuda");
  shell.run("canny a.tif b.tif --report no/r.json", 1, "no/r.json");
  shell.run("denoise a.tif no/b.tif", 1, "folder does not exist");
  shell.run("denoise a.tif b.tif --psi gone.tif", 1, "gone.tif");
  shell.run("ocr a.tif -o b -l klingon", 1, "klingon");
  assert_int_equal(shell.count(), 1);
}

void the_report_is_written_on_failure_too(void **) {
  const Shell shell;
  shell.run("canny gone.png b.png --report r.json", 1);
  const nlohmann::json report = shell.json("r.json");
  assert_true(report["status"] == GPUIMG_ERROR_FILE);
  expect_contains(report["message"], "gone.png");
  for (const char *key : {"device", "reason", "compute_ms", "total_ms"}) {
    assert_true(report.contains(key));
  }
  assert_true(nlohmann::json::parse(shell.run("canny gone.png b.png --report /dev/stdout", 1).out)
                  .contains("message"));
  shell.run("canny a.png b.png --report r.json --bogus", 2);
  assert_true(shell.json("r.json")["status"] == GPUIMG_ERROR_ARGUMENT);
}

void a_forgotten_report_name_does_not_cost_the_input(void **) {
  const Shell shell;
  const Page page = random_page(GPUIMG_U8, 16, 16);
  write_pages(shell / "a.png", {page});
  shell.run("canny --report a.png b.png", 2, "not a report");
  assert_true(read_page(shell / "a.png") == page);
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(version_and_help_go_to_standard_output),
      cmocka_unit_test(each_command_has_its_flags_and_the_manual_has_them_all),
      cmocka_unit_test(short_flags_do_what_the_long_ones_do),
      cmocka_unit_test(gpu_is_a_device_where_there_is_one),
      cmocka_unit_test(languages_are_listed_and_wrong_names_get_a_true_cure),
      cmocka_unit_test(an_mp4_gets_the_ffmpeg_pipe),
      cmocka_unit_test(devices_lists_the_cpu),
      cmocka_unit_test(wrong_usage_exits_with_2_and_writes_nothing),
      cmocka_unit_test(failures_exit_with_1_and_write_nothing),
      cmocka_unit_test(the_report_is_written_on_failure_too),
      cmocka_unit_test(a_forgotten_report_name_does_not_cost_the_input),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
