// The command meets a full disk, Ctrl-C and kill -9 at each call that changes the disk.
#include <nlohmann/json.hpp>

#include "faults/files/folder_state.hpp"

#include "cli/shell.hpp"

namespace testing {
namespace {

class Trial {
 public:
  Trial() {
    fs::current_path(shell_ / "");
    write_pages("a.tif", std::vector(2, random_page(GPUIMG_U8, 24, 16)));
    write_pages("in/", {random_page(GPUIMG_U8, 24, 16), random_page(GPUIMG_U8, 24, 16)});
    const Bytes luma = random_page(GPUIMG_U8, 24, 16).bytes;
    write_file("a.y4m", std::string("YUV4MPEG2 W24 H16 Cmono\nFRAME\n").append(luma.begin(), luma.end()));
    for (const char *name : {"old.tif", "old.csv", "old.txt", "old.png"}) {
      write_file(name, "old");
    }
    write_file("old.json", "{}");
  }
  Trial(const Trial &) = delete;
  Trial &operator=(const Trial &) = delete;
  ~Trial() { std::ignore = chdir("/"); }

  // A kill leaves the hidden folder in which a folder's files gather. Other faults change all or none.
  bool writes_a_folder = false;

  // `last` is a file that may be replaced only once all others but the report are there.
  void expect_nothing_lost(const std::string &arguments, const std::string &last = "") {
    arguments_ = arguments + (shell_.program == GPUIMG_COMMAND ? " --threads 1" : "");
    last_ = last;
    before_ = files_here();
    assert_int_equal(run("").status, 0);
    after_ = files_here();
    int changes = 0;
    while (survive("kill", changes).status != 0) {
      ++changes;
    }
    assert_true(changes > 0);
    for (int change = 0; change < changes; ++change) {
      const Outcome full = survive("full", change);
      expect_contains(full.err, full.status == 0 ? "" : "No space left on device");
      const Outcome interrupted = survive("interrupt", change);
      expect_contains(interrupted.err, interrupted.status == 0 ? "" : "interrupted");
    }
    restore(before_);
  }

  // The output goes to a pipe that nobody reads.
  void expect_nothing_changed_by_a_closed_pipe(const std::string &arguments) {
    const Files before = files_here();
    std::array<int, 2> ends{};
    assert_int_equal(pipe(ends.data()), 0);
    close(ends[0]);
    shell_.variables = "GPUIMG_DEVICE=cpu";
    shell_.run(arguments + " >&" + std::to_string(ends[1]), 1, "has closed the pipe");
    close(ends[1]);
    assert_true(files_here() == before);
  }

  Shell &shell() { return shell_; }

 private:
  Outcome run(const std::string &variables) {
    shell_.variables = variables + " GPUIMG_DEVICE=cpu OMP_THREAD_LIMIT=1 GPUIMG_CACHE_DIR=/dev/null/none";
    return shell_.wait_for(shell_.start(arguments_));
  }

  Outcome survive(const std::string &fault, int change) {
    restore(before_);
    const std::string name = fault + " " + std::to_string(change);
    const std::string variables =
        "ASAN_OPTIONS=\"$ASAN_OPTIONS:verify_asan_link_order=0\" "
        "LD_PRELOAD='" GPUIMG_FAILING_CALLS "' GPUIMG_TEST_FAULT=";
    Outcome outcome = run(variables + "'" + name + "'");
    const bool was_killed = outcome.status == -1;
    assert_true(was_killed ? fault == "kill" : outcome.status <= 1);
    const auto is_excused = [&](const std::string &path) {
      return path == "old.json" ? nlohmann::json::accept(read_file(path)) : was_killed && is_litter(path);
    };
    const bool is_done = outcome.status == 0 || (!last_.empty() && read_file(last_) != before_.at(last_));
    std::string wrong = wrong_file(is_done ? after_ : before_, after_, is_excused);
    if (wrong.empty() && writes_a_folder && !was_killed && !is_done) {
      wrong = wrong_file(before_, before_, is_excused);
    }
    if (wrong.empty() && !is_done && arguments_.find("--skip-existing") != std::string::npos) {
      assert_int_equal(run("").status, 0);
      wrong = wrong_file(after_, after_, is_excused);
    }
    if (!wrong.empty()) {
      fail_msg("gpuimg %s: %s leaves a wrong %s: %s", arguments_.c_str(), name.c_str(), wrong.c_str(),
               outcome.err.c_str());
    }
    return outcome;
  }

  // A single file has a hidden name only in the moment between being whole and being renamed.
  [[nodiscard]] bool is_litter(const std::string &path) const {
    if (path.find(".gpuimg-") == std::string::npos || writes_a_folder) {
      return path.find(".gpuimg-") != std::string::npos;
    }
    const std::string contents = read_file(path);
    return nlohmann::json::accept(contents) ||
           std::any_of(after_.begin(), after_.end(), [&](const Files::value_type &file) {
             return !contents.empty() && file.second == contents;
           });
  }

  Shell shell_;
  std::string arguments_;
  std::string last_;
  Files before_;
  Files after_;
};

void work_in_place_replaces_the_input_last(void ** /*state*/) {
  Trial trial;
  trial.expect_nothing_lost("canny a.tif a.tif --points old.csv --report old.json", "a.tif");
  trial.expect_nothing_lost("canny a.y4m a.y4m --points old.csv", "a.y4m");
  trial.expect_nothing_lost("denoise a.tif a.tif --dirac 1 --iterations 2 --noise old.tif --preview old.png",
                            "a.tif");
}

void a_folder_is_all_old_or_all_new(void ** /*state*/) {
  Trial trial;
  trial.writes_a_folder = true;
  trial.expect_nothing_lost("canny a.tif new/");
  trial.expect_nothing_lost("denoise in in --dirac 1 --iterations 2");
  write_file("in/a_0000.tif", "old");
  trial.expect_nothing_lost("canny a.tif in");
}

void skipping_finishes_a_batch(void ** /*state*/) {
  Trial trial;
  trial.expect_nothing_lost("canny in a.y4m --out-dir new --skip-existing");
  trial.expect_nothing_lost("denoise in --dirac 1 --iterations 2 --out-dir new --skip-existing");
}

void skipping_finishes_a_batch_whose_outputs_lie_beside_its_inputs(void ** /*state*/) {
  Trial trial;
  fs::create_directory("scans");
  write_pages("scans/b.png", {words()});
  write_pages("scans/c.tif", {words(), words()});
  trial.expect_nothing_lost("ocr scans --format txt,pdf --out-dir scans --skip-existing");
}

void the_stand_in_for_tesseract_loses_nothing(void ** /*state*/) {
  Trial trial;
  trial.shell().program = GPUIMG_TESSERACT;
  write_pages("b.png", {words()});
  trial.expect_nothing_lost("b.png old txt hocr makebox");
  trial.expect_nothing_changed_by_a_closed_pipe("b.png stdout");
  write_file("c.pdf", scanned_pdf(words(), kWholeScan));
  write_file("c.txt", "b.png\n");
  const Files before = files_here();
  trial.shell().run("c.pdf c -c textonly_pdf=1 pdf", 1, "would replace c.pdf, which is an input");
  trial.shell().run("c.txt c", 1, "would replace c.txt, which is an input");
  assert_true(files_here() == before);
}

void a_pdf_is_made_searchable_in_place(void ** /*state*/) {
  Trial trial;
  write_file("old.pdf", scanned_pdf(words(), kWholeScan));
  trial.expect_nothing_lost("ocr old.pdf -o old --format txt,pdf --preview old.tif");
}

void a_closed_pipe_leaves_all_files_alone(void ** /*state*/) {
  Trial trial;
  write_pages("b.png", {words()});
  trial.expect_nothing_changed_by_a_closed_pipe("canny a.tif a.tif --points -");
  trial.expect_nothing_changed_by_a_closed_pipe("canny a.y4m - --points old.csv");
  trial.expect_nothing_changed_by_a_closed_pipe("ocr b.png --preview old.png");
  trial.expect_nothing_changed_by_a_closed_pipe("ocr b.png --format pdf");
}

void no_file_takes_the_place_of_a_closed_stream(void ** /*state*/) {
  Trial trial;
  trial.shell().run("canny gone.tif b.tif --report old.json 2>&-", 1);
  assert_true(trial.shell().json("old.json")["status"] == GPUIMG_ERROR_FILE);
  trial.shell().run("canny a.y4m - --report old.json >&-", 1, "standard output: cannot be written");
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(work_in_place_replaces_the_input_last),
      cmocka_unit_test(a_folder_is_all_old_or_all_new),
      cmocka_unit_test(skipping_finishes_a_batch),
      cmocka_unit_test(skipping_finishes_a_batch_whose_outputs_lie_beside_its_inputs),
      cmocka_unit_test(the_stand_in_for_tesseract_loses_nothing),
      cmocka_unit_test(a_pdf_is_made_searchable_in_place),
      cmocka_unit_test(a_closed_pipe_leaves_all_files_alone),
      cmocka_unit_test(no_file_takes_the_place_of_a_closed_stream),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
