#pragma once

#include "run.hpp"
#include "y4m.hpp"

namespace cli {

// What denoise or canny does to a file.
struct ImageOperation {
  // An output beside OUT, such as --noise.
  struct OtherOutput {
    const char *flag;
    std::string path;  // empty if the flag is not given
  };

  bool reads_grey = false;
  bool jpeg_becomes_png = false;          // in --out-dir and on standard output
  std::vector<std::string> extra_inputs;  // those that flags name; some may be empty
  std::vector<OtherOutput> other_outputs;
  // Opens those, once the names have been checked.
  std::function<void()> start;
  std::function<gpuimg_status(gpuimg_reader *, gpuimg_writer *, gpuimg_report *)> apply;
  // Makes the other outputs appear. They come before OUT, which may replace the input.
  std::function<void()> finish_others;
  std::function<void(Y4mReader &, const std::string &output, const Report &)> apply_to_video;  // may be empty
};

// Takes IN to OUT, or each input to --out-dir.
void run_on_images(Run &run, const ImageOperation &operation);

}  // namespace cli
