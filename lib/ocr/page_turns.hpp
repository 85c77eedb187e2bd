// Which way up a page is, by how well it reads.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "ocr/proofreading/legibility.hpp"

namespace gpuimg {

// What has been read of a page one way up.
struct TurnMeasures {
  Legibility all;  // with the noise; estimated from the lines that have been read
  int64_t sure_in_long_lines = 0;
  int64_t blobs = 0;
  Writing writing;
};

// One of each `stride` lines. Among the scraps of a picture, a long line is not passed over.
std::vector<ReadLine *> sample_of(const std::vector<ReadLine *> &lines, size_t stride);

TurnMeasures measure_turn(std::span<const ReadLine> lines, int64_t blobs, const Writing &writing);

// A page that is hardly legible is tried the other ways up.
class PageTurns {
 public:
  // `first` is what the analysis chose, in quarter turns. A page that may have columns or rows can be read
  // in two ways at each turn.
  PageTurns(int first, bool has_both_directions) : first_(first), has_both_directions_(has_both_directions) {}

  // Returns whether it is the best so far.
  bool judge(const TurnMeasures &found);

  [[nodiscard]] bool wants_another() const;
  // Whether a few lines upside down will tell if that is worth a new analysis.
  [[nodiscard]] bool may_glance() const;
  int take_next();

 private:
  [[nodiscard]] bool has_level_lines() const;
  [[nodiscard]] bool may_be_crosswise() const;
  [[nodiscard]] bool reads_badly() const;
  [[nodiscard]] std::optional<int> next() const;

  int first_;
  bool has_both_directions_;
  std::optional<TurnMeasures> best_;
  std::array<bool, 4> is_tried_{};  // after the first attempt
};

}  // namespace gpuimg
