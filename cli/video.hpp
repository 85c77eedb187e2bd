#pragma once

#include "run.hpp"

namespace cli {

// Turns grey frames into 8-bit ones. `first` counts from the video's start.
using FrameCall =
    std::function<void(const gpuimg_image &in, const gpuimg_image &out, int64_t first, const Report &)>;

bool has_video_extension(const std::filesystem::path &path);

// Whether the input or the output is Y4M.
bool is_video_task(const Task &task);

// Reads, makes calls and writes at the same time. `report` goes to the first call, and the run hears of the
// others. `finish_others` comes just before the output appears. Returns the number of frames.
int64_t convert_video(Run &run, const Task &task, const FrameCall &call,
                      const std::function<void()> &finish_others, const Report &report);

}  // namespace cli
