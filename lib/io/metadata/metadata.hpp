// What a file says of its pages beyond their samples, as a reader hands it to a writer.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/stack_info.hpp"
#include "core/view.hpp"

namespace gpuimg {

// Pages without their samples. Each view stands for `depth` pages in a row that are alike.
class PageRuns {
 public:
  void add(const View &pages);
  [[nodiscard]] const std::vector<View> &runs() const { return runs_; }
  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] const View &shape_of(int64_t page) const;
  // In size, type and channels.
  [[nodiscard]] bool are_alike() const;

 private:
  std::vector<View> runs_;
  int64_t count_ = 0;
};

// Labels, colour tables, display ranges and regions, in their file's byte order.
struct ImageJEntry {
  uint32_t kind = 0;
  std::string bytes;
};

struct FileMetadata {
  StackInfo stack;
  View shape;             // of the first page; of no width where nothing here depends on it
  bool has_axes = false;  // the stack's axes were stated, not assumed
  std::string imagej;     // the description
  std::vector<ImageJEntry> imagej_entries;
  std::string ome;
  std::string mrc;                     // the header and the extended header, in the host's byte order
  std::vector<int64_t> array_axes;     // of a NumPy array: those before a page's own
  bool has_channel_axis = false;       // even for one channel
  std::vector<uint16_t> colour_table;  // that shows grey samples: all reds, all greens, then all blues
  bool is_inverted = false;            // 0 is shown as white
  std::optional<double> no_data;
  bool keeps_levels = true;  // display ranges and the like are still true of the samples

  // Of `count` slices, about which nothing is known.
  static FileMetadata plain(int64_t count) { return {.stack = {.slices = count}}; }
  // The last of `axes` counts as slices, and those before it as frames.
  static FileMetadata of_array(const std::vector<int64_t> &axes);

  // "5, 480, 640": these pages as one array.
  [[nodiscard]] std::string array_shape_text(const View &page) const;
  [[nodiscard]] int64_t page_count() const { return stack.channels * stack.slices * stack.frames; }
  [[nodiscard]] bool has_spacing() const { return stack.x_spacing + stack.y_spacing + stack.z_spacing > 0; }
  // Only the spacing and what the values mean, for `count` slices.
  [[nodiscard]] FileMetadata as_slices(int64_t count) const;
  // For `count` files like this one, as one sequence.
  [[nodiscard]] FileMetadata repeated(int64_t count) const;
  // Without what is untrue of these pages. Each format edits its own description.
  [[nodiscard]] FileMetadata fitted_to(const PageRuns &pages) const;
};

// Sets the sizes and steps of the axes. `order` starts with the fastest: "CZT". False, with nothing changed,
// if the sizes are absurd or it is no order.
bool set_axes(StackInfo &stack, int64_t channels, int64_t slices, int64_t frames, std::string_view order);
std::string axis_order(const StackInfo &stack);

// A unit of length as ImageJ or OME spell it; 0 for any other.
double micrometres_in(std::string_view unit);

}  // namespace gpuimg
