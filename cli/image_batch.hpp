#pragma once

#include "run.hpp"

namespace cli {

// What denoise or canny does to a file.
struct ImageOperation {
  bool reads_grey = false;
  bool jpeg_becomes_png = false;  // in --out-dir
  std::function<gpuimg_status(gpuimg_reader *, gpuimg_writer *, gpuimg_report *)> apply;
  // These two may be empty.
  std::function<void(const Task &, const Report &)> apply_to_video;
  std::function<void()> after_writing;
};

// Takes IN to OUT, or each input to --out-dir.
void run_on_images(Run &run, const ImageOperation &operation);

}  // namespace cli
