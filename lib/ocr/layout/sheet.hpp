#pragma once

#include "core/page_layout.hpp"
#include "ocr/layout/ink/threshold.hpp"

namespace gpuimg::layout {

// The page under analysis: its pixels, its ink and the ink's blobs, which every change keeps in step. The
// page as it was given is borrowed, and copied only when it must change.
class Sheet {
 public:
  // Makes the pixels square, turns the page anticlockwise, evens out the light, inverts dark panels and
  // removes screens. Enlarges a page of very small print.
  Sheet(const Scan &page, int quarter_turns);

  [[nodiscard]] const Scan &given() const { return *page_; }
  [[nodiscard]] const Scan &scan() const { return prepared_ ? *prepared_ : *page_; }
  [[nodiscard]] const Bitmap &ink() const { return ink_ ? *ink_ : std::get<Bitmap>(scan()); }
  [[nodiscard]] const std::vector<Blob> &blobs() const { return blobs_; }
  [[nodiscard]] bool has_small_print() const { return print_ == Print::small; }

  // Turns the page anticlockwise.
  void turn(int quarter_turns);
  // Turns the page so that lines which fall by `slope` become level, unless it would grow too much by that.
  bool level(double slope);
  // Adds paper all round, if there is ink at the edge. A strip would repeat that ink outwards.
  void add_margin();
  // These make paper of runs that are one pixel high.
  void erase_underlines(const std::vector<Rect> &runs);
  void erase_rules(const std::vector<Rect> &runs, int thickness);
  // Clears `from`, and draws what it held into the smaller `to`. The blobs stay as they were.
  void shrink(const Rect &from, const Rect &to);

  // To the page as it was given.
  [[nodiscard]] const Affine &to_input() const { return to_input_; }
  // The memory that it holds besides that page.
  [[nodiscard]] int64_t own_bytes() const;

 private:
  void start_from_page();
  void invert_dark_panels();
  void mend_small_print();
  void try_lighter_cut();
  void drop_ends_of(const std::vector<Rect> &runs);
  void turn_pixels(int quarter_turns);
  void find_ink();
  void find_marks();
  Scan &own_scan();
  void replace(Scan scan, const Affine &to_old);

  const Scan *page_;
  int first_turns_;
  std::optional<Scan> prepared_;
  std::optional<Bitmap> ink_;  // of a grey scan
  Affine to_input_;
  Print print_ = Print::usual;
  std::vector<Blob> blobs_;
};

}  // namespace gpuimg::layout
