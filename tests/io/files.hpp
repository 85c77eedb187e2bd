// Pages in memory, and their way to and from files through the C ABI.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <iterator>
#include <random>

#include "support/testing.hpp"

namespace testing {

using Bytes = std::vector<uint8_t>;
using Reader = Owned<gpuimg_reader, gpuimg_reader_close>;
using Writer = Owned<gpuimg_writer, gpuimg_writer_close>;

template <class T>
Bytes bytes_of(const std::vector<T> &values) {
  const auto *first = reinterpret_cast<const uint8_t *>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

struct Page {
  int32_t type = GPUIMG_U8;
  int64_t width = 0;
  int64_t height = 0;
  int32_t channels = 1;
  Bytes bytes;
  bool has_alpha = false;
  double x_dpi = 0;
  double y_dpi = 0;

  bool operator==(const Page &) const = default;

  [[nodiscard]] gpuimg_image image() const {
    gpuimg_image view;
    gpuimg_image_init(&view, sizeof view, const_cast<uint8_t *>(bytes.data()), type, width, height, channels);
    view.has_alpha = has_alpha ? 1 : 0;
    view.x_dpi = x_dpi;
    view.y_dpi = y_dpi;
    return view;
  }

  template <class T>
  [[nodiscard]] std::vector<T> values() const {
    std::vector<T> all(bytes.size() / sizeof(T));
    std::memcpy(all.data(), bytes.data(), bytes.size());
    return all;
  }
};

inline Page random_page(int32_t type, int64_t width, int64_t height, int32_t channels = 1) {
  Page page{type, width, height, channels};
  page.bytes.resize(page.image().z_stride);
  std::mt19937 random(type + width * height);
  std::generate(page.bytes.begin(), page.bytes.end(), [&] { return static_cast<uint8_t>(random()); });
  return page;
}

inline std::string read_file(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  assert_true(file.is_open());
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

inline void write_file(const std::string &path, const std::string &contents) {
  assert_true((std::ofstream(path, std::ios::binary) << contents).good());
}

inline int64_t count_entries(const std::string &folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

inline gpuimg_status try_open(const std::vector<std::string> &paths, Reader &reader, const Report &report,
                              bool grey = false) {
  std::vector<const char *> names(paths.size());
  std::transform(paths.begin(), paths.end(), names.begin(),
                 [](const std::string &path) { return path.c_str(); });
  gpuimg_reader_options options;
  gpuimg_reader_options_init(&options, sizeof options);
  options.grey = grey ? 1 : 0;
  gpuimg_reader *opened = nullptr;
  const gpuimg_status status =
      gpuimg_reader_open(nullptr, names.data(), names.size(), &options, &opened, report);
  reader.reset(opened);
  return status;
}

inline Reader open_reader(const std::vector<std::string> &paths, bool grey = false) {
  const Report report;
  Reader reader;
  expect_ok(try_open(paths, reader, report, grey), report);
  return reader;
}

inline gpuimg_status try_read(const Reader &reader, int64_t index, Page &page, const Report &report) {
  gpuimg_image image;
  const gpuimg_status status = gpuimg_reader_read(reader.get(), index, &image, sizeof image, report);
  if (status == GPUIMG_OK) {
    const auto *first = static_cast<const uint8_t *>(image.data) + image.offset;
    page = {
        image.type,           image.width, image.height, image.channels, Bytes(first, first + image.z_stride),
        image.has_alpha != 0, image.x_dpi, image.y_dpi};
  }
  return status;
}

inline Page read_page(const Reader &reader, int64_t index) {
  const Report report;
  Page page;
  expect_ok(try_read(reader, index, page, report), report);
  return page;
}

inline Page read_page(const std::string &path, bool grey = false) {
  return read_page(open_reader({path}, grey), 0);
}

// The first error of opening a file and reading all its pages.
inline gpuimg_status try_read_all(const std::string &path, const Report &report) {
  Reader reader;
  Page page;
  gpuimg_status status = try_open({path}, reader, report);
  for (int64_t i = 0; status == GPUIMG_OK && i < gpuimg_reader_page_count(reader.get()); ++i) {
    status = try_read(reader, i, page, report);
  }
  return status;
}

inline gpuimg_status try_open(const std::string &path, int64_t page_count, Writer &writer,
                              const Report &report) {
  gpuimg_writer_options options;
  gpuimg_writer_options_init(&options, sizeof options);
  options.page_count = page_count;
  gpuimg_writer *opened = nullptr;
  const gpuimg_status status = gpuimg_writer_open(nullptr, path.c_str(), &options, &opened, report);
  writer.reset(opened);
  return status;
}

inline Writer open_writer(const std::string &path, int64_t page_count = 0) {
  const Report report;
  Writer writer;
  expect_ok(try_open(path, page_count, writer, report), report);
  return writer;
}

inline gpuimg_status try_write(const Writer &writer, const Page &page, const Report &report) {
  const gpuimg_image image = page.image();
  return gpuimg_writer_write(writer.get(), &image, report);
}

// Returns the warnings.
inline std::string write_pages(const std::string &path, const std::vector<Page> &pages,
                               int64_t announced = 0) {
  const Report report;
  const Writer writer = open_writer(path, announced);
  std::string warnings;
  for (const Page &page : pages) {
    expect_ok(try_write(writer, page, report), report);
    for (int64_t i = 0; i < gpuimg_report_warning_count(report); ++i) {
      warnings += gpuimg_report_warning(report, i);
    }
  }
  expect_ok(gpuimg_writer_finish(writer.get(), report), report);
  return warnings;
}

// Between 8-bit pages of one shape.
inline double mean_difference(const Page &a, const Page &b) {
  assert_true(a.width == b.width && a.height == b.height && a.bytes.size() == b.bytes.size());
  double sum = 0;
  for (size_t i = 0; i < a.bytes.size(); ++i) {
    sum += std::abs(a.bytes[i] - b.bytes[i]);
  }
  return sum / static_cast<double>(a.bytes.size());
}

}  // namespace testing
