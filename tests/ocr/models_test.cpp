// Language files that are missing, damaged or elsewhere.
#include <cstring>

#include "ocr/ocr_call.hpp"

using namespace testing;

namespace {

// Places in a .traineddata file's table of parts.
constexpr int kConfig = 0;
constexpr int kNetwork = 17;
constexpr int kWords = 19;
constexpr int kCharacters = 21;
constexpr int kRecoder = 22;

gpuimg_image one_line() {
  static samples::Page page = page_of(kOneLine);
  return page.image();
}

// The installed English, from the folder that the library names.
std::string english() {
  OcrCall call;
  call.options.language = "absent";
  const std::string lead = "is not in ";
  expect_error(call.run({one_line()}), call.report, GPUIMG_ERROR_MODEL, lead);
  const std::string message = call.report.message();
  const size_t start = message.find(lead) + lead.size();
  std::string bytes = read_file(message.substr(start, message.find(", which") - start) + "/eng.traineddata");
  assert_false(bytes.empty());
  return bytes;
}

size_t table_entry(int part) {
  return sizeof(int32_t) + part * sizeof(int64_t);
}

int64_t offset_of(const std::string &model, int part) {
  int64_t offset = 0;
  std::memcpy(&offset, &model[table_entry(part)], sizeof offset);
  return offset;
}

// For a model that has no configuration of its own.
std::string with_config(std::string model, const std::string &config) {
  assert_true(offset_of(model, kConfig) == -1);
  const int parts = static_cast<uint8_t>(model[0]);
  for (int part = 0; part < parts; ++part) {
    int64_t offset = offset_of(model, part);
    if (part == kConfig) {
      offset = static_cast<int64_t>(table_entry(parts));
    } else if (offset != -1) {
      offset += std::ssize(config);
    }
    std::memcpy(&model[table_entry(part)], &offset, sizeof offset);
  }
  return model.insert(table_entry(parts), config);
}

// A call that finds `model` as the language "own", in a folder of its own.
struct OwnModelCall : OcrCall {
  TemporaryFolder folder;

  explicit OwnModelCall(const std::string &model) {
    write_file(folder / "own.traineddata", model);
    options.tessdata_dir = folder.path().c_str();
    options.language = "own";
  }
};

void expect_damaged(const std::string &model) {
  OwnModelCall call(model);
  gpuimg_status status = GPUIMG_OK;
  expect_text(printed_by([&] { status = call.run({one_line()}); }), "");
  expect_error(status, call.report, GPUIMG_ERROR_MODEL, "own.traineddata is damaged");
}

void missing_language_names_the_folder_its_languages_and_the_cure(void ** /*state*/) {
  OwnModelCall call(english());
  for (const char *language : {"chi_sim", "own+chi_sim"}) {
    call.options.language = language;
    expect_error(call.run({one_line()}), call.report, GPUIMG_ERROR_MODEL,
                 "'chi_sim' is not in " + call.folder.path() + ", which has own;");
    expect_contains(call.report.message(), "apt install tesseract-ocr-chi-sim");
  }
  call.options.language = "";
  expect_error(call.run({one_line()}), call.report, GPUIMG_ERROR_ARGUMENT, "names none");
}

void orientation_detection_needs_its_own_file(void ** /*state*/) {
  OwnModelCall call(english());
  call.options.page_mode = 1;
  expect_error(call.run({one_line()}), call.report, GPUIMG_ERROR_MODEL, "'osd' is not in");
}

void folder_comes_from_the_option_or_else_the_environment(void ** /*state*/) {
  OwnModelCall call(english());
  const char *set = std::getenv("TESSDATA_PREFIX");
  const std::string before = set != nullptr ? set : "";
  setenv("TESSDATA_PREFIX", (call.folder / "nowhere").c_str(), 1);
  expect_text(call.read({one_line()}), kOneLine);
  call.options.tessdata_dir = nullptr;
  expect_error(call.run({one_line()}), call.report, GPUIMG_ERROR_MODEL, "nowhere, which cannot be listed");
  setenv("TESSDATA_PREFIX", call.folder.path().c_str(), 1);
  expect_text(call.read({one_line()}), kOneLine);
  setenv("TESSDATA_PREFIX", before.c_str(), 1);
}

void file_that_is_no_whole_model_is_refused(void ** /*state*/) {
  const std::string model = english();
  expect_damaged("");
  expect_damaged("<!DOCTYPE html><title>Not found</title>");
  for (const size_t size : {size_t{3}, size_t{100}, size_t{5000}, model.size() / 2, model.size() - 200}) {
    expect_damaged(model.substr(0, size));
  }
}

void overwritten_part_is_refused(void ** /*state*/) {
  const std::string model = english();
  for (const int part : {kNetwork, kWords, kCharacters, kRecoder}) {
    for (const int64_t skipped : {0, 40, 150}) {
      expect_damaged(std::string(model).replace(offset_of(model, part) + skipped, 400, 400, '\xff'));
    }
    expect_damaged(std::string(model).replace(offset_of(model, part), 400, 400, '\0'));
  }
  constexpr int kInputWidth = 88;  // its place in the network's part
  expect_damaged(std::string(model).replace(offset_of(model, kNetwork) + kInputWidth, 2, 2, '\x7f'));
  // The end of the network's part says how to run it.
  expect_damaged(std::string(model).replace(offset_of(model, kNetwork + 1) - 64, 64, 64, '\0'));
}

void process_wide_variable_of_a_language_stays_with_it(void ** /*state*/) {
  OwnModelCall call(with_config(english(), "textord_min_xheight 500\n"));
  expect_text(call.read({one_line()}), "");
  expect_text(OcrCall().read({one_line()}), kOneLine);
  expect_text(call.read({one_line()}), "");
  call.variables = {"textord_min_xheight=10"};
  expect_text(call.read({one_line(), one_line()}), std::string(kOneLine) + "\f" + kOneLine);
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(missing_language_names_the_folder_its_languages_and_the_cure),
      cmocka_unit_test(orientation_detection_needs_its_own_file),
      cmocka_unit_test(folder_comes_from_the_option_or_else_the_environment),
      cmocka_unit_test(file_that_is_no_whole_model_is_refused),
      cmocka_unit_test(overwritten_part_is_refused),
      cmocka_unit_test(process_wide_variable_of_a_language_stays_with_it),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
