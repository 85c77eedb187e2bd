#pragma once

#include "run.hpp"

namespace cli {

// What denoise or canny does to a file.
struct ImageOperation {
  bool reads_grey = false;
  bool jpeg_becomes_png = false;  // in --out-dir
  std::function<gpuimg_status(gpuimg_reader *, gpuimg_writer *, gpuimg_report *)> apply;
  // Makes the other outputs appear. They come before OUT, which may replace what they are made from.
  std::function<void()> finish_others;
  std::function<void(const Task &, const Report &)> apply_to_video;  // may be empty
};

// Takes IN to OUT, or each input to --out-dir.
void run_on_images(Run &run, const ImageOperation &operation);

}  // namespace cli
