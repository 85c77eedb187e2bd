#include <unistd.h>

#include "io/tiff_bytes.hpp"

#include "io/files.hpp"

namespace testing {
namespace {

constexpr std::array kNames = {"a.tif", "a.png", "a.jpg", "a.npy", "a.mrc"};

// Collects what is written to standard error, until is_empty() is called.
class CapturedErrors {
 public:
  CapturedErrors() { dup2(fileno(file_), STDERR_FILENO); }

  bool is_empty() {
    dup2(original_, STDERR_FILENO);
    close(original_);
    const bool empty = lseek(fileno(file_), 0, SEEK_END) == 0;
    std::fclose(file_);
    return empty;
  }

 private:
  std::FILE *file_ = std::tmpfile();
  int original_ = dup(STDERR_FILENO);
};

void a_file_cut_anywhere_is_an_error_that_names_it(void **) {
  const TemporaryFolder folder;
  const Report report;
  for (const char *name : kNames) {
    write_pages(folder / name, {random_page(GPUIMG_U8, 17, 9)});
    const std::string whole = read_file(folder / name);
    // A TIFF ends with the link to a next page, and libtiff does without it.
    for (size_t size = 0; size < whole.size() - (name == kNames[0] ? 4 : 0); ++size) {
      write_file(folder / name, whole.substr(0, size));
      expect_error(try_read_all(folder / name, report), report, GPUIMG_ERROR_FORMAT, name);
    }
  }
}

void changed_bytes_neither_crash_nor_print(void **) {
  const TemporaryFolder folder;
  const Report report;
  std::mt19937 random(1);
  for (const char *name : kNames) {
    write_pages(folder / name, {random_page(GPUIMG_U8, 8, 6, 3)});
    const std::string whole = read_file(folder / name);
    std::map<gpuimg_status, int> outcomes;
    CapturedErrors errors;
    for (int i = 0; i < 1000; ++i) {
      std::string changed = whole;
      changed[random() % changed.size()] = static_cast<char>(random());
      write_file(folder / name, changed);
      ++outcomes[try_read_all(folder / name, report)];
    }
    assert_true(errors.is_empty());
    assert_true(outcomes[GPUIMG_ERROR_FORMAT] > 0);
    assert_int_equal(outcomes[GPUIMG_OK] + outcomes[GPUIMG_ERROR_FORMAT] + outcomes[GPUIMG_ERROR_UNSUPPORTED],
                     1000);
  }
}

void the_pages_before_a_cut_are_still_read(void **) {
  const TemporaryFolder folder;
  const Report report;
  Page page = random_page(GPUIMG_U8, 100, 100);
  const TiffPage stored{{{kWidth, {100}}, {kHeight, {100}}}, {page.bytes}};
  write_file(folder / "a.tif", TiffBytes({stored, stored, stored, stored}).text().substr(0, 25000));
  const Reader reader = open_reader({folder / "a.tif"});
  assert_int_equal(gpuimg_reader_page_count(reader.get()), 3);
  assert_true(read_page(reader, 1) == page);
  expect_error(try_read(reader, 2, page, report), report, GPUIMG_ERROR_FORMAT,
               "a.tif, page 3: the file ends");
}

void a_loop_of_pages_ends(void **) {
  const TemporaryFolder folder;
  const Report report;
  std::string bytes = TiffBytes({{{{kWidth, {1}}, {kHeight, {1}}}, {{7}}}}).text();
  bytes.replace(bytes.size() - 4, 4, bytes.substr(4, 4));
  write_file(folder / "a.tif", bytes);
  expect_error(try_read_all(folder / "a.tif", report), report, GPUIMG_ERROR_FORMAT, "page 2");
}

void fax_data_that_ends_early_is_an_error(void **) {
  const TemporaryFolder folder;
  const Report report;
  const auto read_rows = [&](uint32_t rows) {
    const Tags tags = {
        {kWidth, {64}}, {kHeight, {rows}}, {kBits, {1}}, {kCompression, {4}}, {kPhotometric, {0}}};
    write_file(folder / "a.tif",
               TiffBytes({{tags, {{0xFF, 0x00, 0x10, 0x01}}}}).text());  // eight white rows, and the end
    return try_read_all(folder / "a.tif", report);
  };
  expect_ok(read_rows(8), report);
  expect_error(read_rows(40), report, GPUIMG_ERROR_FORMAT, "damaged");
}

void sizes_that_the_file_cannot_hold_are_refused(void **) {
  const TemporaryFolder folder;
  const Report report;
  const auto expect_refused = [&](const std::string &contents) {
    write_file(folder / "huge", contents);
    expect_error(try_read_all(folder / "huge", report), report, GPUIMG_ERROR_FORMAT, "the header claims");
  };
  for (const uint32_t compression : {1, 5, 8}) {
    expect_refused(
        TiffBytes({{{{kWidth, {40000}}, {kHeight, {40000}}, {kCompression, {compression}}}, {{0}}}}).text());
  }
  expect_refused(
      TiffBytes({{{{kWidth, {1}}, {kHeight, {1}}, {kTileWidth, {32768}}, {kTileHeight, {32768}}}, {{0}}}})
          .text());

  using namespace std::string_literals;
  expect_refused("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\1\0\0\0\1\0\0\x08\0\0\0\0\x49\xef\x6f\x3f\0\0\0\1IDAT\0"s);

  write_pages(folder / "a.jpg", {random_page(GPUIMG_U8, 8, 8)});
  std::string jpeg = read_file(folder / "a.jpg");
  expect_refused(jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, "\xf0\xf0\xf0\xf0"));
}

void what_is_no_image_file_is_named_with_the_cause(void **) {
  const TemporaryFolder folder;
  const Report report;
  write_file(folder / "text", "not an image");
  expect_error(try_read_all(folder / "text", report), report, GPUIMG_ERROR_FORMAT, "text: is not a TIFF");
  expect_error(try_read_all(folder / "gone", report), report, GPUIMG_ERROR_FILE, "gone: cannot be opened");
  expect_error(try_read_all("/dev/null", report), report, GPUIMG_ERROR_FILE, "a device");
  expect_error(try_read_all(folder.path(), report), report, GPUIMG_ERROR_FILE, "holds no images");
}

void a_bad_file_among_several_is_one_failing_page(void **) {
  const TemporaryFolder folder;
  const Report report;
  Page page = random_page(GPUIMG_U8, 4, 4);
  write_pages(folder / "a.png", {page});
  const Reader reader = open_reader({folder / "gone", folder / "a.png"});
  assert_true(read_page(reader, 1) == page);
  expect_error(try_read(reader, 0, page, report), report, GPUIMG_ERROR_FILE, "gone");
  expect_error(try_read(reader, 2, page, report), report, GPUIMG_ERROR_ARGUMENT, "no page 2");
}

void a_file_replaced_under_a_reader_is_an_error(void **) {
  const TemporaryFolder folder;
  const Report report;
  Page page = random_page(GPUIMG_U8, 4, 4);
  write_pages(folder / "a.tif", {page});
  const Reader reader = open_reader({folder / "a.tif"});
  write_pages(folder / "a.tif", {page, page});
  expect_error(try_read(reader, 0, page, report), report, GPUIMG_ERROR_FILE, "has changed");
}

void null_arguments_are_errors(void **) {
  const Report report;
  const char *path = nullptr;
  gpuimg_reader *reader = nullptr;
  gpuimg_writer *writer = nullptr;
  gpuimg_image image;
  const auto expect_refused = [&](gpuimg_status status) {
    expect_error(status, report, GPUIMG_ERROR_ARGUMENT, "null");
  };
  expect_refused(gpuimg_reader_open(nullptr, nullptr, 1, nullptr, &reader, report));
  expect_refused(gpuimg_reader_open(nullptr, &path, 1, nullptr, &reader, report));
  expect_refused(gpuimg_reader_open(nullptr, &path, 1, nullptr, nullptr, report));
  expect_refused(gpuimg_reader_read(nullptr, 0, &image, sizeof image, report));
  expect_refused(gpuimg_writer_open(nullptr, nullptr, nullptr, &writer, report));
  expect_refused(gpuimg_writer_open(nullptr, "a.tif", nullptr, nullptr, report));
  expect_refused(gpuimg_writer_write(nullptr, &image, report));
  expect_refused(gpuimg_writer_finish(nullptr, report));
  assert_int_equal(gpuimg_reader_page_count(nullptr), 0);
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(a_file_cut_anywhere_is_an_error_that_names_it),
      cmocka_unit_test(changed_bytes_neither_crash_nor_print),
      cmocka_unit_test(the_pages_before_a_cut_are_still_read),
      cmocka_unit_test(a_loop_of_pages_ends),
      cmocka_unit_test(fax_data_that_ends_early_is_an_error),
      cmocka_unit_test(sizes_that_the_file_cannot_hold_are_refused),
      cmocka_unit_test(what_is_no_image_file_is_named_with_the_cause),
      cmocka_unit_test(a_bad_file_among_several_is_one_failing_page),
      cmocka_unit_test(a_file_replaced_under_a_reader_is_an_error),
      cmocka_unit_test(null_arguments_are_errors),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
