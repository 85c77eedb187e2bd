#include "io/files.hpp"

namespace testing {
namespace {

gpuimg_status try_open_memory(const std::string &bytes, const char *name, Reader &reader,
                              const Report &report) {
  gpuimg_reader_options options;
  gpuimg_reader_options_init(&options, sizeof options);
  options.follow_lists = 1;
  gpuimg_reader *opened = nullptr;
  const gpuimg_status status =
      gpuimg_reader_open_memory(nullptr, bytes.data(), bytes.size(), name, &options, &opened, report);
  reader.reset(opened);
  return status;
}

Reader open_memory(const std::string &bytes) {
  const Report report;
  Reader reader;
  expect_ok(try_open_memory(bytes, nullptr, reader, report), report);
  return reader;
}

Writer open_memory_writer(const char *extension) {
  const Report report;
  gpuimg_writer *writer = nullptr;
  expect_ok(gpuimg_writer_open_memory(nullptr, extension, nullptr, &writer, report), report);
  return Writer(writer);
}

std::string finished_bytes(const Writer &writer) {
  const Report report;
  expect_ok(gpuimg_writer_finish(writer.get(), report), report);
  size_t count = 0;
  const void *bytes = gpuimg_writer_bytes(writer.get(), &count);
  return {static_cast<const char *>(bytes), count};
}

void memory_gives_the_bytes_and_pages_of_a_file(void **) {
  const TemporaryFolder folder;
  const Report report;
  const Page page = random_page(GPUIMG_U8, 300, 260, 3);
  for (const std::string extension : {"tif", "ome.tif", ".btf", "PNG", "jpg", "npy", "mrc"}) {
    const std::string path = folder / ("a." + extension);
    write_pages(path, {page});
    const Writer writer = open_memory_writer(extension.c_str());
    expect_ok(try_write(writer, page, report), report);
    assert_true(finished_bytes(writer) == read_file(path));
    const Reader reader = open_memory(read_file(path));  // whose argument is gone before the read
    assert_true(read_page(reader, 0) == read_page(path));
  }
}

void there_are_no_bytes_before_the_finish(void **) {
  const Report report;
  const Writer writer = open_memory_writer("tif");
  expect_ok(try_write(writer, random_page(GPUIMG_U16, 5, 4), report), report);
  size_t count = 1;
  assert_null(gpuimg_writer_bytes(writer.get(), &count));
  assert_int_equal(count, 0);
  assert_null(gpuimg_writer_bytes(nullptr, nullptr));
}

void content_is_never_a_list(void **) {
  const TemporaryFolder folder;
  const Report report;
  write_pages(folder / "page.png", {random_page(GPUIMG_U8, 3, 2)});
  Reader reader;
  expect_error(try_open_memory(folder / "page.png", "upload", reader, report), report, GPUIMG_ERROR_FORMAT,
               "upload: is not a TIFF");
  expect_error(try_open_memory("", (folder / "page.png").c_str(), reader, report), report,
               GPUIMG_ERROR_FORMAT, "is empty");
}

void a_pdf_page_is_drawn_from_memory(void **) {
  const Page page = read_page(open_memory("%PDF-1.4\n"
                                          "1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
                                          "2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n"
                                          "3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 72 72]"
                                          "/Resources<<>>/Contents 4 0 R>> endobj\n"
                                          "4 0 obj <</Length 15>> stream\n0 36 72 36 re f\nendstream endobj\n"
                                          "trailer <</Root 1 0 R/Size 5>>\n"),
                              0);
  assert_int_equal(page.bytes[page.bytes.size() / 4], 0);
  assert_int_equal(page.bytes[page.bytes.size() * 3 / 4], 255);
}

void wrong_arguments_are_refused(void **) {
  const Report report;
  gpuimg_reader *reader = nullptr;
  gpuimg_writer *writer = nullptr;
  expect_error(gpuimg_reader_open_memory(nullptr, nullptr, 5, nullptr, nullptr, &reader, report), report,
               GPUIMG_ERROR_ARGUMENT, "bytes is null");
  expect_error(gpuimg_writer_open_memory(nullptr, nullptr, nullptr, &writer, report), report,
               GPUIMG_ERROR_ARGUMENT, "extension is null");
  for (const char *extension : {"", "pdf", "out/"}) {
    expect_error(gpuimg_writer_open_memory(nullptr, extension, nullptr, &writer, report), report,
                 GPUIMG_ERROR_ARGUMENT, "use tif");
  }
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(memory_gives_the_bytes_and_pages_of_a_file),
      cmocka_unit_test(there_are_no_bytes_before_the_finish),
      cmocka_unit_test(content_is_never_a_list),
      cmocka_unit_test(a_pdf_page_is_drawn_from_memory),
      cmocka_unit_test(wrong_arguments_are_refused),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
