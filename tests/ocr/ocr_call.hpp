// What the OCR tests share. Include it last, as testing.hpp.
#pragma once

#include <unistd.h>

#include <array>
#include <fstream>
#include <functional>
#include <iterator>

#include "samples/typeset_page.hpp"
#include "support/testing.hpp"

namespace testing {

constexpr const char *kOneLine = "Order 66 more lamps today\n";

inline samples::Page page_of(const std::string &text) {
  return samples::typeset(text, 1200);
}

inline std::string read_file(const std::string &path) {
  std::ifstream stream(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

inline void write_file(const std::string &path, const std::string &bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

// All that `work` writes to standard output and standard error. Make no assertion inside it.
inline std::string printed_by(const std::function<void()> &work) {
  const TemporaryFolder folder;
  FILE *capture = std::fopen((folder / "printed").c_str(), "w");
  assert_non_null(capture);
  std::fflush(nullptr);
  const int out = dup(STDOUT_FILENO);
  const int err = dup(STDERR_FILENO);
  dup2(fileno(capture), STDOUT_FILENO);
  dup2(fileno(capture), STDERR_FILENO);
  work();
  std::fflush(nullptr);
  dup2(out, STDOUT_FILENO);
  dup2(err, STDERR_FILENO);
  close(out);
  close(err);
  std::fclose(capture);
  return read_file(folder / "printed");
}

inline Owned<gpuimg_context, gpuimg_context_destroy> make_context(int threads, int64_t memory_limit = 0) {
  gpuimg_context_options options;
  gpuimg_context_options_init(&options, sizeof options);
  options.threads = threads;
  options.memory_limit = memory_limit;
  gpuimg_context *context = nullptr;
  assert_int_equal(gpuimg_context_create(&options, &context, nullptr), GPUIMG_OK);
  return Owned<gpuimg_context, gpuimg_context_destroy>(context);
}

// The arguments and the results of a call.
struct OcrCall {
  gpuimg_context *context = nullptr;
  gpuimg_ocr_options options{};
  std::vector<const char *> variables;
  Report report;
  Owned<gpuimg_document, gpuimg_document_destroy> document;

  explicit OcrCall(int32_t engine = GPUIMG_ENGINE_AUTO) {
    gpuimg_ocr_options_init(&options, sizeof options);
    options.engine = engine;
    options.device = "auto";  // whatever GPUIMG_DEVICE says
  }

  gpuimg_status run(const std::vector<gpuimg_image> &pages) {
    if (!variables.empty()) {
      options.variables = variables.data();
      options.variable_count = variables.size();
    }
    gpuimg_document *result = nullptr;
    const gpuimg_status status = gpuimg_ocr(context, pages.data(), pages.size(), &options, &result, report);
    document.reset(result);
    return status;
  }

  std::string read(const std::vector<gpuimg_image> &pages) {
    expect_ok(run(pages), report);
    return text();
  }

  [[nodiscard]] std::string text() const { return gpuimg_document_text(document.get()); }
  [[nodiscard]] int64_t count(int32_t level) const { return gpuimg_document_count(document.get(), level); }

  [[nodiscard]] gpuimg_element element(int32_t level, int64_t index) const {
    gpuimg_element found{};
    assert_int_equal(gpuimg_document_element(document.get(), level, index, &found, sizeof found), GPUIMG_OK);
    return found;
  }
};

constexpr std::array<int32_t, 2> kEngines = {GPUIMG_ENGINE_FAST, GPUIMG_ENGINE_TESSERACT};

inline gpuimg_status run_on_files(OcrCall &call, const std::vector<std::string> &files) {
  std::vector<const char *> paths;
  paths.reserve(files.size());
  for (const std::string &file : files) {
    paths.push_back(file.c_str());
  }
  gpuimg_reader *reader = nullptr;
  expect_ok(gpuimg_reader_open(call.context, paths.data(), paths.size(), nullptr, &reader, call.report),
            call.report);
  gpuimg_document *document = nullptr;
  const gpuimg_status status = gpuimg_ocr_file(call.context, reader, &call.options, &document, call.report);
  call.document.reset(document);
  gpuimg_reader_close(reader);
  return status;
}

inline void expect_text(const std::string &text, const std::string &wanted) {
  assert_string_equal(text.c_str(), wanted.c_str());
}

}  // namespace testing
