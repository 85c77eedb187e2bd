#pragma once

#include <cstdint>
#include <memory>

namespace gpuimg {

struct FileMetadata;

// How pages make up a stack; the fields are those of gpuimg_stack_info.
struct StackInfo {
  int64_t channels = 1;
  int64_t slices = 1;
  int64_t frames = 1;
  int64_t channel_step = 1;
  int64_t slice_step = 1;
  int64_t frame_step = 1;
  double x_spacing = 0;  // 0 when unknown
  double y_spacing = 0;
  double z_spacing = 0;
  bool has_unit = false;                        // the spacings are in micrometres
  std::shared_ptr<const FileMetadata> carried;  // what only a writer understands; may be null

  [[nodiscard]] int64_t page(int64_t channel, int64_t slice, int64_t frame) const {
    return channel * channel_step + slice * slice_step + frame * frame_step;
  }
};

}  // namespace gpuimg
