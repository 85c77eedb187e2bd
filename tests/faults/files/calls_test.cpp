// Each allocation and each call of the file system fails in turn, in jobs on files.
#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

#include "faults/failing_new.hpp"
#include "faults/files/failing_calls.hpp"

#include "faults/files/folder_state.hpp"
#include "faults/mixed_calls.hpp"

using namespace testing;

namespace {

// Calls of the library, which stop at the first that fails. They allocate nothing themselves.
class Steps {
 public:
  explicit Steps(gpuimg_context *context) : context_(context) {}

  gpuimg_status status = GPUIMG_OK;
  Report report;

  Reader read(const char *path) {
    auto options = defaults(gpuimg_reader_options_init);
    options.follow_lists = 1;
    gpuimg_reader *reader = nullptr;
    then([&] { return gpuimg_reader_open(context_, &path, 1, &options, &reader, report); });
    return Reader(reader);
  }

  Writer write(const char *path) {
    gpuimg_writer *writer = nullptr;
    then([&] { return gpuimg_writer_open(context_, path, nullptr, &writer, report); });
    return Writer(writer);
  }

  void finish(const Writer &writer) {
    then([&] { return gpuimg_writer_finish(writer.get(), report); });
  }

  void copy(const char *from, const char *to) {
    const Reader reader = read(from);
    const Writer writer = write(to);
    then([&] { return gpuimg_writer_copy_metadata(writer.get(), reader.get(), report); });
    for (int64_t page = 0; page < gpuimg_reader_page_count(reader.get()); ++page) {
      gpuimg_image image;
      then([&] { return gpuimg_reader_read(reader.get(), page, &image, sizeof image, report); });
      then([&] { return gpuimg_writer_write(writer.get(), &image, report); });
    }
    finish(writer);
  }

  void canny(const char *from, const char *to) {
    const Reader reader = read(from);
    const Writer writer = write(to);
    then([&] { return gpuimg_canny_file(context_, reader.get(), writer.get(), nullptr, report); });
    finish(writer);
  }

  void denoise(const char *from, const char *to, const char *noise_path, const char *preview_path) {
    const Reader reader = read(from);
    const Writer writer = write(to);
    const Writer noise = write(noise_path);
    const Writer preview = write(preview_path);
    gpuimg_filter filter;
    gpuimg_filter_init_gabor(&filter, sizeof filter, 5, 0.5, 8, 0);
    auto options = defaults(gpuimg_denoise_options_init);
    options.filters = &filter;
    options.filter_count = 1;
    options.iterations = 2;
    options.noise = noise.get();
    options.preview = preview.get();
    then([&] { return gpuimg_denoise_file(context_, reader.get(), writer.get(), &options, report); });
    finish(noise);
    finish(preview);
    finish(writer);
  }

  void ocr(const char *from, std::initializer_list<std::pair<int32_t, const char *>> wanted) {
    const Reader reader = read(from);
    std::array<gpuimg_ocr_output, 8> outputs{};
    auto options = defaults(gpuimg_ocr_options_init);
    options.outputs = outputs.data();
    for (const auto &[format, path] : wanted) {
      gpuimg_ocr_output_init(&outputs.at(options.output_count++), sizeof outputs[0], format, path);
    }
    then([&] { return gpuimg_ocr_file(context_, reader.get(), &options, nullptr, report); });
  }

 private:
  template <class Call>
  void then(const Call &call) {
    status = status == GPUIMG_OK ? call() : status;
  }

  gpuimg_context *context_;
};

struct Fault {
  const char *name;
  std::atomic<int64_t> &left;
  gpuimg_status status;
};

// A call of the C library may need memory too.
bool names_cause(const Steps &steps, const Fault &fault) {
  return steps.status == fault.status || steps.status == GPUIMG_ERROR_PARTIAL ||
         (steps.status == GPUIMG_ERROR_FILE &&
          steps.report.message().find(std::strerror(ENOMEM)) != std::string::npos);
}

// qpdf 11.3 has two faults of its own. It loses an object if the allocation of its handle fails, and it
// allocates a few bytes in a destructor, where a failure would end the program. libheif 1.15 loses its
// decoder if an allocation fails.
std::atomic<bool> leaky_library_was_refused = false;

bool is_outside_qpdfs_destructor() {
  std::array<void *, 8> callers{};
  backtrace(callers.data(), callers.size());
  return std::none_of(callers.begin(), callers.end(), [](const void *caller) {
    Dl_info place{};
    if (dladdr(caller, &place) == 0 || (std::strstr(place.dli_fname, "libqpdf") == nullptr &&
                                        std::strstr(place.dli_fname, "libheif") == nullptr)) {
      return false;
    }
    leaky_library_was_refused = true;
    return place.dli_sname != nullptr && std::string_view(place.dli_sname).starts_with("_ZN4QPDFD");
  });
}

// A job in a current folder of its own.
class Trial {
 public:
  Trial() { fs::current_path(folder_.path()); }
  Trial(const Trial &) = delete;
  Trial &operator=(const Trial &) = delete;
  ~Trial() { std::ignore = chdir("/"); }

  int threads = 1;
  int64_t allocation_stride = 1;
  // Whether the file that a call with a failed page has left is still acceptable.
  std::function<bool(const std::string &path)> is_sound_in_part = [](const std::string &) { return false; };

  // Whatever fails, each file is as it was or as it should be, and nothing is left open or allocated.
  void expect_survival(const std::function<void(Steps &)> &job) {
    job_ = job;
    before_ = files_here();
    run_without_fault();
    after_ = files_here();
    assert_true(after_ != before_);
    const int64_t stride = std::getenv("GPUIMG_TEST_REPETITIONS") != nullptr ? 1 : allocation_stride;
    assert_true(sweep({"allocation", allocations_left, GPUIMG_ERROR_MEMORY}, stride) > 0);
    assert_true(sweep({"file call", file_calls_left, GPUIMG_ERROR_FILE}, 1) > 0);
    sweep({"malloc", mallocs_left, GPUIMG_ERROR_MEMORY}, 1);
    restore(before_);
  }

 private:
  // On a new context.
  void run_without_fault() {
    context_ = context_on("cpu", threads, cache_);
    restore(before_);
    Steps steps(context_.get());
    job_(steps);
    expect_ok(steps.status, steps.report);
  }

  // False if the job ended before the fault was due.
  bool run_with_fault(const Fault &fault, int64_t number) {
    restore(before_);
    const int64_t descriptors = count_entries("/proc/self/fd");
    Steps steps(context_.get());
    fault.left = number;
    job_(steps);
    const bool has_struck = fault.left.exchange(-1) < 0;
    failures_ += steps.status != GPUIMG_OK ? 1 : 0;
    std::string wrong =
        wrong_file(steps.status == GPUIMG_OK ? after_ : before_, after_, [&](const std::string &path) {
          return steps.status == GPUIMG_ERROR_PARTIAL && is_sound_in_part(path);
        });
    if (steps.status != GPUIMG_OK && !(has_struck && names_cause(steps, fault))) {
      wrong = "the status";
    } else if (count_entries("/proc/self/fd") != descriptors) {
      wrong = "the count of descriptors";
    }
    if (!wrong.empty()) {
      fail_msg("%s, %s %d: %s is wrong, after '%s': %s", before_.begin()->first.c_str(), fault.name,
               static_cast<int>(number), wrong.c_str(), gpuimg_status_text(steps.status),
               steps.report.message().c_str());
    }
    return has_struck;
  }

  // Gives how many runs failed. The last run meets no fault, and so shows that the context still works.
  int64_t sweep(const Fault &fault, int64_t stride) {
    context_.reset();  // with what it keeps for later calls
    int64_t usual = live_blocks;
    run_without_fault();
    failures_ = 0;
    bool has_struck = true;
    for (int64_t number = 0; has_struck; number += stride) {
      const int64_t blocks = live_blocks;
      has_struck = run_with_fault(fault, number);
      usual += leaky_library_was_refused.exchange(false) ? std::max<int64_t>(live_blocks - blocks, 0) : 0;
    }
    context_.reset();
    const int64_t leaked = live_blocks - usual;
    // Other threads may be a moment late in freeing.
    if (threads == 1 && leaked > 0) {
      fail_msg("%s: %d blocks have leaked", fault.name, static_cast<int>(leaked));
    }
    return failures_;
  }

  TemporaryFolder cache_;
  TemporaryFolder folder_;
  Context context_;
  std::function<void(Steps &)> job_;
  Files before_;
  Files after_;
  int64_t failures_ = 0;
};

// What fuzzing has found is damaged, and has no right pixels.
std::vector<fs::path> sound_seeds() {
  std::vector<fs::path> seeds;
  for (const char *kind : {"images", "mrc", "npy", "pdf", "tiff"}) {
    for (const fs::path &seed : fs::directory_iterator(fs::path(GPUIMG_SEEDS) / kind)) {
      if (const Report report;
          !seed.filename().string().starts_with("found_") && try_read_all(seed, report) == GPUIMG_OK) {
        seeds.push_back(seed);
      }
    }
  }
  return seeds;
}

void every_format_is_read(void ** /*state*/) {
  const std::vector<fs::path> seeds = sound_seeds();
  assert_true(seeds.size() > 20);
  for (const fs::path &seed : seeds) {
    const std::string name = seed.filename();
    Trial trial;
    trial.allocation_stride = name.ends_with(".pdf") ? 23 : 1;
    // libtiff 4.5, OpenJPEG 2.5 and the decryption of qpdf 11.3 crash for want of some small blocks.
    const bool may_crash =
        name.ends_with(".tif") || name.ends_with(".jp2") || name.ends_with(".j2k") || name == "encrypted.pdf";
    spared_bytes = may_crash ? 2048 : 0;
    if (name.ends_with(".avif")) {
      spared_bytes = SIZE_MAX;  // libheif reports a malloc that fails in its AV1 decoder as damaged data
    }
    fs::copy(seed, name);
    trial.expect_survival([&](Steps &steps) { steps.copy(name.c_str(), "copy.tif"); });
  }
  spared_bytes = 0;
}

void every_format_is_written_over_an_older_file(void ** /*state*/) {
  for (const char *name : {"a.tif", "b.png", "b.jpg", "b.npy", "b.mrc"}) {
    Trial trial;
    write_file(name, "old");
    write_pages("a.tif", {random_page(GPUIMG_U16, 30, 20)});
    write_file("a.tif", read_file("a.tif") + "a tail that a copy lacks");
    trial.expect_survival([&](Steps &steps) { steps.copy("a.tif", name); });
  }
}

void folders_and_lists_are_read_and_written(void ** /*state*/) {
  Trial trial;
  write_pages("in/", {random_page(GPUIMG_U8, 9, 8), random_page(GPUIMG_U8, 8, 9)});
  fs::rename("in/0001.tif", "in/scan");
  write_file("list", "in/scan\nin/0000.tif\n");
  fs::create_directory("old");
  write_file("old/0000.tif", "old");
  trial.expect_survival([](Steps &steps) { steps.copy("in", "new/"); });
  trial.expect_survival([](Steps &steps) { steps.copy("list", "old"); });
}

void standard_input_is_read(void ** /*state*/) {
  Trial trial;
  write_pages("a.png", {random_page(GPUIMG_U8, 9, 8)});
  const std::string contents = read_file("a.png");
  trial.expect_survival([&](Steps &steps) {
    std::array<int, 2> ends{};
    assert_int_equal(pipe(ends.data()), 0);
    assert_int_equal(write(ends[1], contents.data(), contents.size()), contents.size());
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    close(ends[1]);
    steps.copy("-", "b.tif");
  });
}

void canny_and_denoise_go_from_file_to_file(void ** /*state*/) {
  for (const int threads : {1, 2}) {
    Trial trial;
    trial.threads = threads;
    write_pages("a.tif", std::vector(3, random_page(GPUIMG_U8, 24, 16)));
    trial.expect_survival([](Steps &steps) { steps.canny("a.tif", "a.tif"); });
    trial.expect_survival([](Steps &steps) { steps.denoise("a.tif", "a.tif", "noise/", "preview.png"); });
  }
}

void ocr_writes_every_output(void ** /*state*/) {
  Trial trial;
  trial.allocation_stride = 3;
  write_pages("a.png", {words()});
  write_file("b.txt", "old");
  trial.expect_survival([](Steps &steps) {
    steps.ocr("a.png", {{GPUIMG_OUTPUT_TEXT, "b.txt"},
                        {GPUIMG_OUTPUT_HOCR, "b.hocr"},
                        {GPUIMG_OUTPUT_TSV, "b.tsv"},
                        {GPUIMG_OUTPUT_ALTO, "b.xml"},
                        {GPUIMG_OUTPUT_PDF, "b.pdf"},
                        {GPUIMG_OUTPUT_TEXT_ONLY_PDF, "c.pdf"},
                        {GPUIMG_OUTPUT_PREVIEW, "b.png"}});
  });
}

void a_pdf_that_is_made_searchable_in_place_keeps_its_pages(void ** /*state*/) {
  Trial trial;
  trial.allocation_stride = 5;
  write_file("a.pdf", scanned_pdf(words(), kWholeScan));
  const Page scan = read_page("a.pdf");
  trial.is_sound_in_part = [&](const std::string &path) {
    const Reader reader = open_reader({path});
    return read_page(reader, 0) == scan && read_page(reader, 1) == scan;
  };
  trial.expect_survival([](Steps &steps) { steps.ocr("a.pdf", {{GPUIMG_OUTPUT_PDF, "a.pdf"}}); });
}

void a_pdf_page_is_drawn_by_a_child(void ** /*state*/) {
  Trial trial;
  trial.allocation_stride = 61;
  write_file("a.pdf", scanned_pdf(random_page(GPUIMG_U8, 4, 3), "9 9 20 20 re f"));
  trial.expect_survival([](Steps &steps) { steps.copy("a.pdf", "b.tif"); });
}

// The samples of the first case end just below 4 GiB, and its tags beyond.
void a_tiff_becomes_big_where_it_outgrows_4_gib(void ** /*state*/) {
  const TemporaryFolder folder;
  const Report report;
  const Page hole{GPUIMG_U8, 1024, 1024, 1, Bytes(1 << 20)};
  const Page last = random_page(GPUIMG_U8, 1024, 1000);
  source_of_holes = hole.bytes.data();
  for (const auto &[count, version] : {std::pair{4096, 43}, {4200, 43}, {4095, 42}}) {
    const Writer writer = open_writer(folder / "a.tif");
    for (int page = 0; page < count; ++page) {
      expect_ok(try_write(writer, page + 1 < count ? hole : last, report), report);
    }
    expect_ok(gpuimg_writer_finish(writer.get(), report), report);
    std::array<uint16_t, 2> head{};
    std::ifstream(folder / "a.tif").read(reinterpret_cast<char *>(head.data()), sizeof head);
    assert_int_equal(head[1], version);
    const Reader reader = open_reader({folder / "a.tif"});
    assert_int_equal(gpuimg_reader_page_count(reader.get()), count);
    assert_true(read_page(reader, count - 2) == hole && read_page(reader, count - 1) == last);
  }
  source_of_holes = nullptr;
}

}  // namespace

// qpdf and libheif lose objects if their own allocations fail. In other tests a leak there would be ours.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): LeakSanitizer looks for it
extern "C" const char *__lsan_default_suppressions() {
  return "leak:libqpdf\nleak:libheif";
}

int main(int argc, char **argv) {
  const CMUnitTest tests[] = {
      cmocka_unit_test(every_format_is_read),
      cmocka_unit_test(every_format_is_written_over_an_older_file),
      cmocka_unit_test(folders_and_lists_are_read_and_written),
      cmocka_unit_test(standard_input_is_read),
      cmocka_unit_test(canny_and_denoise_go_from_file_to_file),
      cmocka_unit_test(ocr_writes_every_output),
      cmocka_unit_test(a_pdf_that_is_made_searchable_in_place_keeps_its_pages),
      cmocka_unit_test(a_pdf_page_is_drawn_by_a_child),
      cmocka_unit_test(a_tiff_becomes_big_where_it_outgrows_4_gib),
  };
  may_fail = is_outside_qpdfs_destructor;
  cmocka_set_test_filter(argc > 1 ? argv[1] : nullptr);
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
