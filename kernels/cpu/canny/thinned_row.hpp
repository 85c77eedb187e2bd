#pragma once

#include "interface/jobs.hpp"
#include "kernels/cpu/canny/bit_planes.hpp"

namespace gpuimg::cpu {

// How far from a pixel the samples lie that decide whether thinning keeps it.
inline int64_t thinning_reach(const CannyJob &job) {
  return 1 + job.taps.radius + (job.blur ? job.blur->radius : 0);
}

// Where thinning puts a row. Its arithmetic leaves the memory idle, so meanwhile it fetches two other rows
// into the cache, a share with each word.
struct ThinnedRow {
  uint64_t *weak = nullptr;
  uint64_t *strong = nullptr;
  int64_t words = 0;
  const std::byte *soon_read = nullptr;
  int64_t read_lines = 0;  // for each word
  const std::byte *soon_written = nullptr;

  [[gnu::always_inline]] void prefetch(int64_t word) const {
    constexpr int64_t kLine = BitPlanes::kWordBits;
    constexpr int kToSecondLevel = 2;
    __builtin_prefetch(soon_read + word * read_lines * kLine, 0, kToSecondLevel);
    for (int64_t line = 1; line < read_lines; ++line) {
      __builtin_prefetch(soon_read + (word * read_lines + line) * kLine, 0, kToSecondLevel);
    }
    if (soon_written != nullptr) {
      __builtin_prefetch(soon_written + word * kLine, 0, kToSecondLevel);
    }
  }
};

// `out` may be null, or else has its pixels side by side.
inline ThinnedRow thinned_row(const CannyJob &job, const View &frame, int64_t y, const BitPlanes &planes,
                              const View *out) {
  constexpr int64_t kLargestPixelBytes = 8;
  const int64_t later = y + thinning_reach(job) + 2;
  const bool reads_ahead = later < frame.height && frame.x_stride > 0 && frame.x_stride <= kLargestPixelBytes;
  return {.weak = planes.weak + y * planes.pitch,
          .strong = planes.edge + y * planes.pitch,
          .words = planes.words,
          .soon_read = frame.at(0, reads_ahead ? later : y),
          .read_lines = reads_ahead ? frame.x_stride : 0,
          .soon_written = out != nullptr ? out->at(0, y) : nullptr};
}

}  // namespace gpuimg::cpu
