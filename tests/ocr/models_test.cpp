// Language files that are missing, damaged or elsewhere.
#include <cmath>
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

// `start` is where the part is, or is to be.
std::string with_part(std::string model, int changed, int64_t start, int64_t size, const std::string &bytes) {
  for (int part = 0; part < static_cast<uint8_t>(model[0]); ++part) {
    int64_t offset = part == changed ? start : offset_of(model, part);
    offset += part > changed && offset != -1 ? std::ssize(bytes) - size : 0;
    std::memcpy(&model[table_entry(part)], &offset, sizeof offset);
  }
  return model.replace(start, size, bytes);
}

// For a model that has no configuration of its own.
std::string with_config(const std::string &model, const std::string &config) {
  assert_true(offset_of(model, kConfig) == -1);
  return with_part(model, kConfig, static_cast<int64_t>(table_entry(static_cast<uint8_t>(model[0]))), 0,
                   config);
}

template <class T>
T value_at(const std::string &bytes, size_t at) {
  T value{};
  if (at + sizeof value <= bytes.size()) {
    std::memcpy(&value, &bytes[at], sizeof value);
  }
  return value;
}

// An int8 model's weights as doubles. A matrix is known by its mode byte, and by its count of scales being
// that of its rows.
std::string as_float(const std::string &model) {
  constexpr size_t kHead = 10;  // mode, rows, columns, filler
  const int64_t start = offset_of(model, kNetwork);
  const std::string from = model.substr(start, offset_of(model, kNetwork + 1) - start);
  std::string to;
  int matrices = 0;
  for (size_t at = 0; at < from.size();) {
    const size_t rows = value_at<uint32_t>(from, at + 1);
    const size_t columns = value_at<uint32_t>(from, at + 5);
    const size_t scales = at + kHead + rows * columns + sizeof(uint32_t);
    if ((from[at] & 0xFB) != 0x81 || rows == 0 || std::max(rows, columns) > 1000 ||
        value_at<uint32_t>(from, scales - sizeof(uint32_t)) != rows) {
      to += from[at++];
      continue;
    }
    to.append("\x80").append(from, at + 1, 8).append(sizeof(double), '\0');
    for (size_t i = 0; i < rows * columns; ++i) {
      const double weight = value_at<int8_t>(from, at + kHead + i) *
                            value_at<double>(from, scales + i / columns * sizeof(double));
      to.append(reinterpret_cast<const char *>(&weight), sizeof weight);
    }
    at = scales + rows * sizeof(double);
    ++matrices;
  }
  assert_int_equal(matrices, 18);
  constexpr size_t kFlagsFromEnd = 28;
  to[to.size() - kFlagsFromEnd] &= ~1;
  return with_part(model, kNetwork, start, std::ssize(from), to);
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
  for (const int32_t engine : kEngines) {
    call.options.engine = engine;
    gpuimg_status status = GPUIMG_OK;
    expect_text(printed_by([&] { status = call.run({one_line()}); }), "");
    expect_error(status, call.report, GPUIMG_ERROR_MODEL, "own.traineddata is damaged");
  }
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
  call.options.engine = GPUIMG_ENGINE_TESSERACT;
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
  call.options.engine = GPUIMG_ENGINE_TESSERACT;
  expect_text(call.read({one_line()}), "");
  expect_text(OcrCall(GPUIMG_ENGINE_TESSERACT).read({one_line()}), kOneLine);
  expect_text(call.read({one_line()}), "");
  call.variables = {"textord_min_xheight=10"};
  expect_text(call.read({one_line(), one_line()}), std::string(kOneLine) + "\f" + kOneLine);
}

void float_model_is_read_by_both_engines(void ** /*state*/) {
  OwnModelCall call(as_float(english()));
  for (const int32_t engine : kEngines) {
    call.options.engine = engine;
    expect_text(call.read({one_line()}), kOneLine);
  }
}

void what_only_tesseract_can_do_goes_to_it_with_the_reason(void ** /*state*/) {
  const auto expect_handed_over = [](OcrCall &call, const char *reason) {
    call.read({one_line()});
    expect_text(call.report.text("engine"), "tesseract");
    expect_contains(call.report.text("engine_reason"), reason);
    call.options.engine = GPUIMG_ENGINE_FAST;
    expect_error(call.run({one_line()}), call.report, GPUIMG_ERROR_UNSUPPORTED, reason);
  };
  std::string model = english();
  OwnModelCall with_setting(with_config(model, "tessedit_pageseg_mode 4\n"));
  expect_handed_over(with_setting, "sets the variable tessedit_pageseg_mode");
  OwnModelCall other_network(model.replace(model.find("RTLReversed"), 3, "TTB"));
  expect_handed_over(other_network, "a network of another shape");
  OcrCall with_variable;
  with_variable.variables = {"textord_heavy_nr=1"};
  expect_handed_over(with_variable, "the variable textord_heavy_nr");
}

void lists_of_a_language_hold_unless_the_caller_gives_others(void ** /*state*/) {
  OwnModelCall call(with_config(english(), "tessedit_char_blacklist 6y\n"));
  call.options.engine = GPUIMG_ENGINE_FAST;
  const std::string text = call.read({one_line()});
  expect_contains(text, "66 more lamps");
  assert_true(text.find('y') == std::string::npos);
  call.variables = {"tessedit_char_blacklist="};
  expect_text(call.read({one_line()}), kOneLine);
}

void tuned_network_replaces_only_the_stock_one(void ** /*state*/) {
  OcrCall call(GPUIMG_ENGINE_FAST);
  const auto confidence_with = [&](const std::string &model) {
    expect_text(call.read({one_line()}), kOneLine);
    expect_text(call.report.text("model"), model);
    return call.element(GPUIMG_LEVEL_LINE, 0).confidence;
  };
  const double tuned = confidence_with("eng (tuned)");
  call.options.stock_model = 1;
  const double stock = confidence_with("eng");
  assert_true(tuned != stock && std::abs(tuned - stock) < 5);

  // As after a training of the user's own, a weight of the last layer differs.
  constexpr int64_t kWeightFromEnd = 2000;
  std::string own = english();
  own[offset_of(own, kNetwork + 1) - kWeightFromEnd] ^= 1;
  const TemporaryFolder folder;
  const std::string path = folder / "";
  write_file(folder / "eng.traineddata", own);
  call.options.tessdata_dir = path.c_str();
  call.options.stock_model = 0;
  assert_true(std::abs(confidence_with("eng") - stock) < 0.1);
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
      cmocka_unit_test(tuned_network_replaces_only_the_stock_one),
      cmocka_unit_test(float_model_is_read_by_both_engines),
      cmocka_unit_test(lists_of_a_language_hold_unless_the_caller_gives_others),
      cmocka_unit_test(what_only_tesseract_can_do_goes_to_it_with_the_reason),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
