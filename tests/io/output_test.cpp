#include <sys/resource.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <csignal>

#include "io/files.hpp"

namespace testing {
namespace {

namespace fs = std::filesystem;

void nothing_appears_without_finish(void **) {
  const TemporaryFolder folder;
  const Report report;
  write_file(folder / "a.tif", "old");
  Writer writer = open_writer(folder / "a.tif");
  expect_ok(try_write(writer, random_page(GPUIMG_U8, 9, 9), report), report);
  assert_true(read_file(folder / "a.tif") == "old");
  writer.reset();
  assert_true(read_file(folder / "a.tif") == "old");
  assert_int_equal(count_entries(folder.path()), 1);
}

// A limit on file size stands in for the full disk.
void a_full_disk_is_an_error_and_keeps_the_old_file(void **) {
  const Report report;
  const Page page = random_page(GPUIMG_U8, 600, 600);
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{10000, usual.rlim_max};
  for (const char *name : {"a.tif", "a.png", "a.jpg"}) {
    const TemporaryFolder folder;
    write_file(folder / name, "old");
    const Writer writer = open_writer(folder / name);
    setrlimit(RLIMIT_FSIZE, &small);
    const gpuimg_status status = try_write(writer, page, report);
    setrlimit(RLIMIT_FSIZE, &usual);
    expect_error(status, report, GPUIMG_ERROR_FILE,
                 name + std::string(": cannot be written: File too large"));
    expect_error(gpuimg_writer_finish(writer.get(), report), report, GPUIMG_ERROR_FILE, name);
    assert_true(read_file(folder / name) == "old");
    assert_int_equal(count_entries(folder.path()), 1);
  }
}

void the_output_may_be_the_input(void **) {
  const TemporaryFolder folder;
  const Report report;
  const std::vector<Page> pages = {random_page(GPUIMG_U8, 3, 2), random_page(GPUIMG_U16, 5, 4)};
  write_pages(folder / "a.tif", pages);
  const Reader reader = open_reader({folder / "a.tif"});
  const Writer writer = open_writer(folder / "a.tif");
  expect_ok(try_write(writer, read_page(reader, 1), report), report);
  expect_ok(try_write(writer, read_page(reader, 0), report), report);
  expect_ok(gpuimg_writer_finish(writer.get(), report), report);
  assert_true(read_page(folder / "a.tif") == pages[1]);
}

void permissions_and_links_are_kept(void **) {
  const TemporaryFolder folder;
  const Page page = random_page(GPUIMG_U8, 3, 2);
  const auto unusual = static_cast<fs::perms>(0662);
  write_file(folder / "a.png", "old");
  fs::permissions(folder / "a.png", unusual);
  fs::create_symlink("a.png", folder / "link.png");
  write_pages(folder / "link.png", {page});
  assert_true(fs::is_symlink(folder / "link.png"));
  assert_true(fs::status(folder / "a.png").permissions() == unusual);
  assert_true(read_page(folder / "a.png") == page);
}

#ifdef __linux__
constexpr const char *kAcl = "system.posix_acl_access";

// As Linux stores it: the owner and user 1234 may read and write, and nobody else may do anything.
std::string acl_for_one_more_user() {
  const std::array<uint32_t, 11> words = {2,   0x01 | 6 << 16, ~0U, 0x02 | 6 << 16, 1234, 0x04,
                                          ~0U, 0x10 | 6 << 16, ~0U, 0x20,           ~0U};
  return {reinterpret_cast<const char *>(words.data()), sizeof words};
}

std::string attribute(const std::string &path, const char *name) {
  std::string value(256, '\0');
  value.resize(std::max<ssize_t>(getxattr(path.c_str(), name, value.data(), value.size()), 0));
  return value;
}

void set_attribute_or_skip(const std::string &path, const char *name, const std::string &value) {
  if (setxattr(path.c_str(), name, value.data(), value.size(), 0) != 0) {
    skip();
  }
}

void a_replaced_file_keeps_its_acl_and_attributes(void **) {
  const TemporaryFolder folder;
  const Page page = random_page(GPUIMG_U8, 3, 2);
  // By its name, and as a slice that moves into a folder.
  for (const auto &[name, output] : {std::pair("a.png", "a.png"), std::pair("0000.tif", "")}) {
    write_file(folder / name, "old");
    set_attribute_or_skip(folder / name, "user.origin", "scanner 3");
    set_attribute_or_skip(folder / name, kAcl, acl_for_one_more_user());
    write_pages(folder / output, {page});
    assert_true(read_page(folder / name) == page);
    assert_true(attribute(folder / name, kAcl) == acl_for_one_more_user());
    assert_true(attribute(folder / name, "user.origin") == "scanner 3");
  }
}

void only_a_new_file_gets_the_default_acl_of_its_folder(void **) {
  const TemporaryFolder folder;
  write_file(folder / "old.png", "old");
  set_attribute_or_skip(folder.path(), "system.posix_acl_default", acl_for_one_more_user());
  write_pages(folder / "old.png", {random_page(GPUIMG_U8, 3, 2)});
  write_pages(folder / "new.png", {random_page(GPUIMG_U8, 3, 2)});
  assert_true(attribute(folder / "old.png", kAcl).empty());
  assert_true(attribute(folder / "new.png", kAcl) == acl_for_one_more_user());
}
#endif

void messages_escape_the_control_characters_of_a_name(void **) {
  const TemporaryFolder folder;
  const Report report;
  Writer writer;
  expect_error(try_open(folder / "no\n\x1b[2J\u009b\xe2\x80\xae\u00e9/a.tif", 1, writer, report), report,
               GPUIMG_ERROR_FILE, "no\\n\\x1b[2J\\x9b\\u202e\u00e9/a.tif");
}

void impossible_outputs_are_refused_at_the_opening(void **) {
  const TemporaryFolder folder;
  const Report report;
  Writer writer;
  fs::create_directory(folder / "d.tif");
  expect_error(try_open(folder / "a.xyz", 1, writer, report), report, GPUIMG_ERROR_ARGUMENT, "use .tif");
  expect_error(try_open(folder / "a.png", 2, writer, report), report, GPUIMG_ERROR_UNSUPPORTED, "one page");
  expect_error(try_open(folder / "no/a.tif", 1, writer, report), report, GPUIMG_ERROR_FILE,
               "folder does not");
  expect_error(try_open(folder / "d.tif", 1, writer, report), report, GPUIMG_ERROR_FILE, "is a folder");
  assert_int_equal(count_entries(folder.path()), 1);
}

void pages_that_a_format_cannot_hold_are_refused(void **) {
  const TemporaryFolder folder;
  const Report report;
  expect_error(try_write(open_writer(folder / "a.png"), random_page(GPUIMG_U8, 2, 2, 4), report), report,
               GPUIMG_ERROR_UNSUPPORTED, "not 4 channels");
  expect_error(try_write(open_writer(folder / "a.jpg"), random_page(GPUIMG_U8, 70000, 1), report), report,
               GPUIMG_ERROR_UNSUPPORTED, "pixels a side");
  const Writer writer = open_writer(folder / "a.jpg");
  const Page page = random_page(GPUIMG_U8, 2, 2);
  expect_ok(try_write(writer, page, report), report);
  expect_error(try_write(writer, page, report), report, GPUIMG_ERROR_UNSUPPORTED, "one page");
}

void a_writer_finishes_once_and_not_empty(void **) {
  const TemporaryFolder folder;
  const Report report;
  const Writer writer = open_writer(folder / "a.tif");
  expect_error(gpuimg_writer_finish(writer.get(), report), report, GPUIMG_ERROR_ARGUMENT, "no page");
  expect_ok(try_write(writer, random_page(GPUIMG_U8, 2, 2), report), report);
  expect_ok(gpuimg_writer_finish(writer.get(), report), report);
  expect_error(gpuimg_writer_finish(writer.get(), report), report, GPUIMG_ERROR_ARGUMENT, "already finished");
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(nothing_appears_without_finish),
      cmocka_unit_test(a_full_disk_is_an_error_and_keeps_the_old_file),
      cmocka_unit_test(the_output_may_be_the_input),
      cmocka_unit_test(permissions_and_links_are_kept),
#ifdef __linux__
      cmocka_unit_test(a_replaced_file_keeps_its_acl_and_attributes),
      cmocka_unit_test(only_a_new_file_gets_the_default_acl_of_its_folder),
#endif
      cmocka_unit_test(messages_escape_the_control_characters_of_a_name),
      cmocka_unit_test(impossible_outputs_are_refused_at_the_opening),
      cmocka_unit_test(pages_that_a_format_cannot_hold_are_refused),
      cmocka_unit_test(a_writer_finishes_once_and_not_empty),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
