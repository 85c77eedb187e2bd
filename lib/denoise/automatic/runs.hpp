// Runs of rows or columns that stand out from their neighbours, within any frame, padding or data bar.
#pragma once

#include "denoise/automatic/plane.hpp"

namespace gpuimg::vsnr {

constexpr int64_t kLeastLength = 24;    // pixels of a line that can be judged
constexpr int64_t kNeighbourhood = 16;  // lines or pixels to each side, for what is usual

// The lines between two sound ones.
struct Run {
  int64_t left;
  int64_t right;
  double usual = 0;  // the difference between neighbouring lines near them
  bool is_at_border = false;
  bool is_suspect = false;
  bool has_constant_lines = false;
  bool is_like_a_layer = false;  // wide, and with edges of which the plane has many
};

// Of lines, or of their pixels.
struct Span {
  [[nodiscard]] int64_t size() const { return end - first; }

  int64_t first = 0;
  int64_t end = 0;
};

// The columns, or if `turned` the rows.
struct LinesOfAxis {
  bool turned = false;
  Patch samples;  // a few of each line, in a row of its own
  Span lines;     // within the frame
  Span pixels;
  std::vector<Run> runs;
};

using Axes = std::array<LinesOfAxis, 2>;  // by `turned`

// The median of a line, which is a row of the patch.
double tone_of(const Patch &patch, int64_t line);

Axes survey_lines(Plane &plane);

Framing frame_of(const Axes &axes);

// A row for each line of a run, with the two sound ones.
std::vector<Patch> read_runs(Plane &plane, const LinesOfAxis &axis, const std::vector<Run> &runs);

// Puts back what read_runs has just given, changed. Skips empty patches.
void write_runs(Plane &plane, const LinesOfAxis &axis, const std::vector<Run> &runs,
                const std::vector<Patch> &patches);

}  // namespace gpuimg::vsnr
