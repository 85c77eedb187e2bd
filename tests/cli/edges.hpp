// What `gpuimg canny` should write, by the library's word. Include it last, as testing.hpp.
#pragma once

#include <cstdio>

#include "cli/shell.hpp"

namespace testing {

using PointRows = std::vector<std::array<double, 5>>;  // x, y, degrees, strength, frame

inline gpuimg_canny_options thresholds(double low, double high) {
  gpuimg_canny_options options;
  gpuimg_canny_options_init(&options, sizeof options);
  options.has_thresholds = 1;
  options.low = low;
  options.high = high;
  return options;
}

inline Page library_edges(const Page &page, const gpuimg_canny_options &options) {
  Page edges{GPUIMG_U8, page.width, page.height, 1, Bytes(page.width * page.height)};
  const gpuimg_image in = page.image();
  const gpuimg_image out = edges.image();
  const Report report;
  expect_ok(gpuimg_canny(nullptr, &in, &out, &options, report), report);
  return edges;
}

inline PointRows library_points(const std::vector<Page> &pages, gpuimg_canny_options options) {
  std::pair<PointRows, double> rows_and_frame;
  options.user_data = &rows_and_frame;
  options.on_points = [](void *user_data, int64_t, const gpuimg_edge_point *points, size_t count) {
    auto &[rows, frame] = *static_cast<std::pair<PointRows, double> *>(user_data);
    for (size_t i = 0; i < count; ++i) {
      rows.push_back({points[i].x, points[i].y, points[i].degrees, points[i].strength, frame});
    }
    return 0;
  };
  for (const Page &page : pages) {
    library_edges(page, options);
    ++rows_and_frame.second;
  }
  assert_false(rows_and_frame.first.empty());
  return rows_and_frame.first;
}

inline PointRows parse_points(const std::string &csv) {
  std::istringstream lines(csv);
  std::string line;
  assert_true(std::getline(lines, line) && line == "x,y,degrees,strength,frame");
  PointRows rows;
  while (std::getline(lines, line)) {
    auto &[x, y, degrees, strength, frame] = rows.emplace_back();
    assert_int_equal(std::sscanf(line.c_str(), "%lf,%lf,%lf,%lf,%lf", &x, &y, &degrees, &strength, &frame),
                     5);
  }
  return rows;
}

// Frames that all differ.
inline std::vector<Page> random_frames(int count, int32_t type, int64_t width, int64_t height) {
  std::vector<Page> frames(count, random_page(type, width, height));
  std::mt19937 random(count);
  for (Page &frame : frames) {
    std::shuffle(frame.bytes.begin(), frame.bytes.end(), random);
  }
  return frames;
}

// Keeps about three pixels in four.
inline Page random_mask(int64_t width, int64_t height) {
  Page mask = random_page(GPUIMG_U8, width, height);
  std::transform(mask.bytes.rbegin(), mask.bytes.rend(), mask.bytes.rbegin(),
                 [](uint8_t value) { return static_cast<uint8_t>(value % 4); });
  return mask;
}

}  // namespace testing
