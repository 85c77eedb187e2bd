#pragma once

#include "io/pdf/module/graphics_state.hpp"
#include "io/pdf/module/tokens.hpp"

namespace gpuimg::pdf {

struct Operation {
  std::string_view word;
  std::vector<Token> operands;  // without brackets
  std::vector<double> numbers;  // those of the operands
  size_t begin = 0;             // in the content
  size_t end = 0;

  // The value of the operand at `index`; empty if that is neither a name nor a string.
  [[nodiscard]] std::string value(size_t index) const {
    return index < operands.size() ? operands[index].value() : "";
  }
  [[nodiscard]] double number() const { return numbers.empty() ? 0 : numbers.back(); }
};

// Follows the text of a page or of one form, and notes its runs in the survey.
class TextRuns {
 public:
  TextRuns(Survey &survey, QPDFObjGen form) : survey_(survey), form_(form) {}

  // For the operators of text, but for Tf.
  void perform(const Operation &operation, GraphicsState &state);

 private:
  void start_line(const Affine &matrix);
  void move_line(double x, double y) { start_line(line_ * Affine{.x0 = x, .y0 = y}); }
  void show(const Operation &operation, const GraphicsState &state, std::string line_move);
  bool advance_over(std::string_view codes, const GraphicsState &state, const Affine &to_page, double em,
                    PdfRectangle &core);
  void list_glyph(const Spelling &spelling, double start, const GraphicsState &state, const Affine &to_page,
                  double em);

  Survey &survey_;
  QPDFObjGen form_;
  Affine line_;
  double advance_ = 0;  // along the line; the most that it can be
  double slack_ = 0;    // how much less it can be, where widths are not known
  bool continues_ = false;
};

}  // namespace gpuimg::pdf
