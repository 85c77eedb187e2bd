// The calls under a real limit on addresses, which reaches malloc, thread stacks and the loader too. Each
// level has a process of its own, forked before the library is first called.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <optional>

#include "samples/typeset_page.hpp"

#include "support/calls.hpp"

using namespace testing;

namespace {

constexpr int64_t kMebibyte = 1 << 20;

// The status of a call, and what it gave.
using Call = std::function<gpuimg_status(gpuimg_context *, std::string &)>;

enum Outcome : uint8_t { kAnswered = 10, kRefused, kWrong, kBroken };

void allow_more(int64_t bytes) {
  int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = bytes < 0 ? limit.rlim_max : static_cast<rlim_t>(pages * sysconf(_SC_PAGESIZE) + bytes);
  setrlimit(RLIMIT_AS, &limit);
}

// A context that is made under a generous limit has its threads; one under a tight limit does without.
Outcome try_with(int64_t room, bool has_threads, const TemporaryFolder &cache, const Call &call) {
  auto options = defaults(gpuimg_context_options_init);
  options.device = "cpu";
  options.threads = 2;
  options.cache_dir = cache.path().c_str();
  std::string tight;
  std::string roomy;
  tight.reserve(1024);
  gpuimg_context *context = nullptr;
  allow_more(has_threads ? 1024 * kMebibyte : room);
  gpuimg_status status = gpuimg_context_create(&options, &context, nullptr);
  if (status == GPUIMG_OK) {
    allow_more(room);
    status = call(context, tight);
  }
  allow_more(-1);
  if (call(context, roomy) != GPUIMG_OK) {
    return kBroken;
  }
  if (status == GPUIMG_ERROR_MEMORY || status == GPUIMG_ERROR_PARTIAL) {
    return kRefused;
  }
  return status == GPUIMG_OK && tight == roomy ? kAnswered : kWrong;
}

// The outcome, or the negated signal that ended the child.
int in_a_child(const std::function<Outcome()> &work) {
  if (!std::filesystem::exists("/proc/self/statm")) {
    skip();
  }
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    for (const int crash : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) {
      std::signal(crash, SIG_DFL);  // CMocka would catch them
    }
    alarm(100);
    _exit(work());
  }
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

// From no room to enough, in steps that GPUIMG_TEST_REPETITIONS makes finer.
void expect_survival(int64_t enough, int levels, const Call &call) {
  const char *repetitions = std::getenv("GPUIMG_TEST_REPETITIONS");
  levels *= repetitions != nullptr ? static_cast<int>(std::strtol(repetitions, nullptr, 10)) : 1;
  const TemporaryFolder cache;
  int faults = 0;
  for (int level = 0; level <= levels; ++level) {
    const int64_t room = enough * level / levels;
    const int outcome = in_a_child([&] { return try_with(room, level % 2 == 1, cache, call); });
    if (!(outcome == kAnswered && level > 0) && !(outcome == kRefused && level < levels)) {
      print_message("with %d KiB of room, at level %d: outcome %d\n", static_cast<int>(room >> 10), level,
                    outcome);
      ++faults;
    }
  }
  assert_int_equal(faults, 0);
}

std::string hash_of(TestImage &image) {
  const std::string_view bytes(reinterpret_cast<const char *>(image.bytes().data()), image.bytes().size());
  return std::to_string(static_cast<uint32_t>(std::hash<std::string_view>()(bytes)));
}

void canny_survives_any_limit(void ** /*state*/) {
  Job job({2000, 1000, 2});
  expect_survival(32 * kMebibyte, 16, [&](gpuimg_context *context, std::string &answer) {
    const gpuimg_status status = job.canny(context);
    answer = hash_of(job.output);
    return status;
  });
}

// Batches of the usual size would take three times the file's 48 MB.
void file_goes_in_smaller_batches(void ** /*state*/) {
  const TemporaryFolder folder;
  const std::string source = folder.path() + "/in.tif";
  const std::string target = folder.path() + "/out.tif";
  Job job({1000, 1000});
  const auto write_stack = [&] {
    gpuimg_writer *writer = nullptr;
    gpuimg_writer_open(nullptr, source.c_str(), nullptr, &writer, nullptr);
    for (int page = 0; page < 48; ++page) {
      gpuimg_writer_write(writer, &job.in, nullptr);
    }
    return gpuimg_writer_finish(writer, nullptr) == GPUIMG_OK ? kAnswered : kBroken;
  };
  assert_int_equal(in_a_child(write_stack), kAnswered);
  const Call call = [&](gpuimg_context *context, std::string &answer) {
    const char *path = source.c_str();
    gpuimg_reader *reader = nullptr;
    gpuimg_writer *writer = nullptr;
    gpuimg_reader_open(context, &path, 1, nullptr, &reader, nullptr);
    gpuimg_writer_open(context, target.c_str(), nullptr, &writer, nullptr);
    gpuimg_status status = gpuimg_canny_file(context, reader, writer, &job.edges, nullptr);
    status = status == GPUIMG_OK ? gpuimg_writer_finish(writer, nullptr) : status;
    gpuimg_writer_close(writer);
    gpuimg_reader_close(reader);
    answer = status == GPUIMG_OK ? std::to_string(std::filesystem::file_size(target)) : "";
    return status;
  };
  assert_int_equal(in_a_child([&] { return try_with(80 * kMebibyte, false, folder, call); }), kAnswered);
}

// The sides are prime, so FFTW allocates during each transform too.
void denoise_survives_any_limit(void ** /*state*/) {
  Job job({509, 521, 2});
  job.noise.iterations = 2;
  job.noise.boundary = GPUIMG_BOUNDARY_PERIODIC;
  expect_survival(64 * kMebibyte, 12, [&](gpuimg_context *context, std::string &answer) {
    const gpuimg_status status = job.denoise(context);
    answer = hash_of(job.output);
    return status;
  });
}

// The whole solve takes over 100 MiB.
void denoise_falls_back_on_blocks(void ** /*state*/) {
  Job job({2500, 2500});
  gpuimg_filter_init_gabor(&job.stripes, sizeof job.stripes, 5, 0.5, 8, 0);
  job.noise.iterations = 3;
  std::optional<TestImage> first;
  const TemporaryFolder cache;
  const Call call = [&](gpuimg_context *context, std::string &answer) {
    const gpuimg_status status = job.denoise(context);
    allow_more(-1);
    const bool is_right = first ? largest_difference(*first, job.output) <= 0.01 * 255
                                : status == GPUIMG_OK && job.report.number("blocks") > 1;
    answer = is_right ? "right" : first ? "different" : "whole";
    first = job.output;
    return status;
  };
  assert_int_equal(in_a_child([&] { return try_with(80 * kMebibyte, true, cache, call); }), kAnswered);
}

void expect_ocr_to_survive(int32_t engine, int64_t enough) {
  samples::Page page = samples::typeset("Crate 17\n" + std::string(12, '\n'), 1500);
  const std::vector pages(2, page.image());
  auto options = defaults(gpuimg_ocr_options_init);
  options.engine = engine;
  expect_survival(enough, 10, [&](gpuimg_context *context, std::string &answer) {
    gpuimg_document *document = nullptr;
    const gpuimg_status status =
        gpuimg_ocr(context, pages.data(), pages.size(), &options, &document, nullptr);
    answer = gpuimg_document_text(document);
    gpuimg_document_destroy(document);
    return status;
  });
}

void fast_engine_survives_any_limit(void ** /*state*/) {
  expect_ocr_to_survive(GPUIMG_ENGINE_FAST, 200 * kMebibyte);
}

void tesseract_survives_any_limit(void ** /*state*/) {
  expect_ocr_to_survive(GPUIMG_ENGINE_TESSERACT, 260 * kMebibyte);
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(canny_survives_any_limit),       cmocka_unit_test(file_goes_in_smaller_batches),
      cmocka_unit_test(denoise_survives_any_limit),     cmocka_unit_test(denoise_falls_back_on_blocks),
      cmocka_unit_test(fast_engine_survives_any_limit), cmocka_unit_test(tesseract_survives_any_limit),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
