// What a JPEG file holds beside its pixels.
#pragma once

#include "io/format.hpp"

namespace gpuimg {

class JpegSegments {
 public:
  // An APPn or comment segment.
  struct Segment {
    int marker = 0;
    std::string_view data;  // without the marker and the length
  };

  explicit JpegSegments(const InputFile &file);
  JpegSegments(const JpegSegments &) = delete;
  JpegSegments &operator=(const JpegSegments &) = delete;

  // Decoder::losses.
  [[nodiscard]] Losses losses(const Original &original, const OutputKind &output) const;

  [[nodiscard]] int orientation() const;
  // How many samples of luma there are across, and down, for each of colour.
  [[nodiscard]] std::pair<int, int> luma_sampling() const;
  [[nodiscard]] bool is_progressive() const { return is_progressive_; }

  void erase_thumbnail();
  // Those that are true of a new picture of so many channels.
  [[nodiscard]] std::vector<Segment> kept(bool shows_same_picture, int64_t channels) const;
  // Appends what follows the picture, such as a gain map or a video, to a new file that has the `kept`
  // segments from `kept_offset` on.
  void append_trailer(EncodedBytes &file, const std::vector<Segment> &kept, int64_t kept_offset) const;

 private:
  void mend_index(EncodedBytes &file, std::string_view index, int64_t offset) const;
  [[nodiscard]] int64_t offset_of(std::string_view part) const { return part.data() - bytes_.data(); }
  [[nodiscard]] int64_t channel_count() const;

  std::string bytes_;
  std::vector<Segment> segments_;
  std::string_view frame_;  // the frame header
  bool is_progressive_ = false;
  std::string_view trailer_;
};

}  // namespace gpuimg
