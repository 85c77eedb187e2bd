// An OCR call with outputs. Include it last, as testing.hpp.
#pragma once

#include <list>

#include "samples/typeset_page.hpp"

#include "io/files.hpp"

namespace testing {

constexpr const char *kTwoLines = "Order 66 more lamps today\nFish & chips are ready\n";

inline samples::Page two_lines() {
  return samples::typeset(kTwoLines, 1100);
}

inline void save(const std::string &path, const gpuimg_image &image) {
  const Report report;
  const Writer writer = open_writer(path);
  expect_ok(gpuimg_writer_write(writer.get(), &image, report), report);
  expect_ok(gpuimg_writer_finish(writer.get(), report), report);
}

inline int64_t count_of(const std::string &text, const std::string &part) {
  int64_t count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

class OutputCall {
 public:
  gpuimg_ocr_options options{};
  std::vector<gpuimg_ocr_output> outputs;
  Report report;
  Owned<gpuimg_document, gpuimg_document_destroy> document;
  bool keeps_document = true;

  OutputCall() {
    gpuimg_ocr_options_init(&options, sizeof options);
    options.device = "cpu";
  }

  gpuimg_ocr_output &add_file(int32_t format, const std::string &path) {
    gpuimg_ocr_output &output = outputs.emplace_back();
    gpuimg_ocr_output_init(&output, sizeof output, format, texts_.emplace_back(path).c_str());
    return output;
  }

  // Gives where the bytes will be.
  const std::string &add_memory(int32_t format) {
    gpuimg_ocr_output &output = add_file(format, "");
    output.user_data = &texts_.emplace_back();
    output.write = [](void *text, const void *bytes, size_t count) {
      static_cast<std::string *>(text)->append(static_cast<const char *>(bytes), count);
      return 0;
    };
    return texts_.back();
  }

  gpuimg_status on_images(const std::vector<gpuimg_image> &pages) {
    return run([&](gpuimg_document **result) {
      return gpuimg_ocr(nullptr, pages.data(), pages.size(), &options, result, report);
    });
  }

  gpuimg_status on_files(const std::vector<std::string> &paths) {
    const Reader reader = open_reader(paths);
    return run([&](gpuimg_document **result) {
      return gpuimg_ocr_file(nullptr, reader.get(), &options, result, report);
    });
  }

  [[nodiscard]] gpuimg_element element(int32_t level, int64_t index) const {
    gpuimg_element found{};
    assert_int_equal(gpuimg_document_element(document.get(), level, index, &found, sizeof found), GPUIMG_OK);
    return found;
  }

  [[nodiscard]] std::string warnings() const {
    std::string all;
    for (int64_t i = 0; i < gpuimg_report_warning_count(report); ++i) {
      all.append(gpuimg_report_warning(report, i)).append("\n");
    }
    return all;
  }

 private:
  template <class Call>
  gpuimg_status run(const Call &call) {
    options.outputs = outputs.data();
    options.output_count = outputs.size();
    gpuimg_document *result = nullptr;
    const gpuimg_status status = call(keeps_document ? &result : nullptr);
    document.reset(result);
    return status;
  }

  std::list<std::string> texts_;
};

}  // namespace testing
