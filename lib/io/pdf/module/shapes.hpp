#pragma once

#include "io/pdf/module/graphics_state.hpp"

namespace gpuimg::pdf {

// Follows a page's paths, and notes in the survey what they paint.
class Shapes {
 public:
  // What it takes for shapes to count as letters.
  struct Lettering {
    int64_t fewest_points = 0;  // of one shape
    int64_t fewest_in_row = 0;
  };

  explicit Shapes(Survey &survey) : survey_(survey) {}

  // Does nothing unless `word` is an operator of paths.
  void perform(std::string_view word, const std::vector<double> &numbers, GraphicsState &state);

  // Notes an area that is painted by other means than a path.
  void paint(const PdfRectangle &area, const Ink &ink, const GraphicsState &state);

 private:
  enum class Fill { none, nonzero, even_odd };

  struct Subpath {
    PdfRectangle box;
    int64_t points = 0;
    bool is_square = true;  // all its lines are level or upright
    double area = 0;        // within its points, those that shape curves too; negative if they run clockwise

    [[nodiscard]] bool is_rectangle() const { return is_square && points <= 5; }
  };

  // Small shapes that follow each other as letters do.
  struct Row {
    PdfRectangle box;
    int64_t letters = 0;
    uint64_t key = 0;
    bool is_listed = false;  // in the survey
  };

  void add_point(const PdfRectangle &point, bool is_straight);
  void end_path(Fill rule, bool strokes, GraphicsState &state);
  void note_artwork(bool fills, bool strokes, const GraphicsState &state);
  void clip(GraphicsState &state) const;
  void fill(Fill rule, const GraphicsState &state);
  void stroke(const GraphicsState &state, bool is_filled);
  void note_strip(const PdfRectangle &strip, const Ink &ink);
  void note_visible(const PdfRectangle &area, const Ink &ink);
  void note_letter(const Subpath &subpath, const Ink &ink, const Lettering &kind);

  Survey &survey_;
  std::vector<Subpath> path_;
  PdfRectangle first_point_;  // of the last subpath
  PdfRectangle last_point_;
  bool path_clips_ = false;
  PdfRectangle last_letter_;
  Row row_;
  Paint strips_;  // the last thin areas that lie side by side
};

}  // namespace gpuimg::pdf
