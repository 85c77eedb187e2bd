// Y4M (YUV4MPEG2) video: a line of tags, then for each frame a FRAME line and its planes.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>

namespace cli {

struct VideoFormat {
  int64_t width = 0;
  int64_t height = 0;
  int64_t sample_bytes = 1;
  int64_t other_samples = 0;  // in each frame after its luma: chroma and alpha
  std::string kept_tags;      // frame rate, interlacing and aspect, each after a space

  [[nodiscard]] int64_t pixels() const { return width * height; }
  [[nodiscard]] int64_t luma_bytes() const { return pixels() * sample_bytes; }
};

// False for a pipe, since reading its start would consume it.
bool is_y4m_file(const std::string &path);

// The header for 8-bit, full-range grey frames that are otherwise like `format`.
std::string grey_y4m_header(const VideoFormat &format);

// Reads the luma of a file, a pipe, or for "-" standard input. It may block, and heeds stop_if_interrupted().
class Y4mReader {
 public:
  explicit Y4mReader(const std::string &path);

  // Goes by the first byte, which starts no image file, and leaves it unread. An empty input counts as video.
  bool starts_as_video();
  // For an input that is not video.
  std::string read_to_end();

  // Call it before read_frame.
  const VideoFormat &read_header();
  // Fills `luma` with native samples, and gives the line to write before this frame; nothing at the end.
  std::optional<std::string> read_frame(void *luma);

  [[nodiscard]] const std::string &name() const { return name_; }
  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }

 private:
  [[noreturn]] void refuse(const std::string &cause) const;
  [[noreturn]] void refuse_frame(const std::string &cause) const;
  // Gives fewer bytes only at the end.
  int64_t read(void *target, int64_t count);
  bool skip(int64_t count);
  // With its newline, unless the video ends first or the line is absurdly long.
  std::string read_line();

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE *)> file_;
  VideoFormat format_;
  int64_t frames_ = 0;
};

}  // namespace cli
