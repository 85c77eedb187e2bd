#pragma once

#include <optional>
#include <span>

#include "gpuimg.h"
#include "interrupt.hpp"
#include "number_text.hpp"
#include "output.hpp"

namespace cli {

// The CSV of --points. Writes run on an IoThread, so that Ctrl-C works while a pipe is full.
class PointsFile {
 public:
  explicit PointsFile(const std::string &path) {
    IoThread([&] {
      output_.emplace(path);
      output_->write("x,y,degrees,strength,frame\n");
    }).finish();
  }

  void add(int64_t frame, std::span<const gpuimg_edge_point> points) {
    IoThread([&] { write(frame, points); }).finish();
  }

  void commit() { output_->commit(); }

 private:
  void write(int64_t frame, std::span<const gpuimg_edge_point> points) {
    constexpr size_t kBytesAWrite = 1 << 16;
    std::string text;
    for (const gpuimg_edge_point &point : points) {
      for (const double number : {point.x, point.y, point.degrees, point.strength}) {
        append_number(text, number);
        text += ',';
      }
      append_number(text, frame);
      text += '\n';
      if (text.size() >= kBytesAWrite || &point == &points.back()) {
        stop_if_interrupted();
        output_->write(text);
        text.clear();
      }
    }
  }

  std::optional<Output> output_;
};

}  // namespace cli
