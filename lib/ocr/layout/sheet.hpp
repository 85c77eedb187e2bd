#pragma once

#include "core/page_layout.hpp"
#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// The page under analysis: its pixels, its ink and the ink's blobs, which every change keeps in step. The
// page as it was given is borrowed, and copied only when it must change.
class Sheet {
 public:
  // Evens out the light, and makes text that is light on dark dark on light.
  explicit Sheet(const Scan &page);

  [[nodiscard]] const Scan &scan() const { return prepared_ ? *prepared_ : page_; }
  [[nodiscard]] const Bitmap &ink() const { return ink_ ? *ink_ : std::get<Bitmap>(scan()); }
  [[nodiscard]] const std::vector<Blob> &blobs() const { return blobs_; }

  // Turns the page anticlockwise.
  void turn(int quarter_turns);
  // Turns the page so that lines which fall by `slope` become level, unless it would grow too much by that.
  bool level(double slope);
  // Makes paper of runs that are one pixel high.
  void erase(const std::vector<Rect> &runs);
  // Clears `from`, and draws what it held into the smaller `to`. The blobs stay as they were.
  void shrink(const Rect &from, const Rect &to);

  // A layout without lines.
  PageLayout finish() && { return {std::move(prepared_), to_input_}; }

 private:
  void find_ink();
  Scan &own_scan();
  void replace(Scan scan, const Affine &to_old);

  const Scan &page_;
  std::optional<Scan> prepared_;
  std::optional<Bitmap> ink_;  // of a grey scan
  Affine to_input_;
  std::vector<Blob> blobs_;
};

}  // namespace gpuimg::layout
