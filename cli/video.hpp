#pragma once

#include "run.hpp"
#include "y4m.hpp"

namespace cli {

// Turns grey frames into 8-bit ones. `first` counts from the video's start.
using FrameCall =
    std::function<void(const gpuimg_image &in, const gpuimg_image &out, int64_t first, const Report &)>;

bool has_video_extension(const std::filesystem::path &path);

// A .y4m file, "-", or a pipe or device without an extension.
bool names_video_output(const std::string &path);

// Reads, makes calls and writes at the same time. `report` goes to the first call, and those of later calls
// go to `run`. `finish_others` comes just before the output appears. Returns the number of frames.
int64_t convert_video(Run &run, Y4mReader &input, const std::string &path, const FrameCall &call,
                      const std::function<void()> &finish_others, const Report &report);

}  // namespace cli
