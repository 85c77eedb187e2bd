#include "ocr/layout/doubt.hpp"

#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kLeastRows = 5;

// Only such rows are evidence, so that noise and pictures do not cost a second analysis.
bool looks_like_words(const Row &row) {
  return row.letters >= 3 * row.cells && 2 * row.aligned >= row.letters - row.cells;
}

// Whether at least a few rows, with `share` of the letters, pass the test.
template <class Test>
bool is_common(const std::vector<Row> &rows, double share, const Test &test) {
  double letters = 0;
  double passed_letters = 0;
  int passed_rows = 0;
  for (const Row &row : rows) {
    letters += row.letters;
    if (looks_like_words(row) && test(row)) {
      passed_letters += row.letters;
      ++passed_rows;
    }
  }
  return passed_rows >= kLeastRows && passed_letters > share * letters;
}

}  // namespace

std::string doubt_about(const std::vector<Row> &rows) {
  if (is_common(rows, 0.5, [](const Row &row) { return row.cells >= 3; })) {
    return "it is mostly a table";
  }
  const RectGrid grid(rows, [](const Row &row) { return row.box; });
  const auto is_tangled = [&](const Row &row) {
    bool found = false;
    grid.for_each(row.box, [&](int i) {
      const Row &other = rows[i];
      found = found || (&other != &row && row.box.x_overlap(other.box) > 2 * row.height &&
                        std::abs(other.middle - row.middle) < (row.height + other.height) / 2);
    });
    return found;
  };
  return is_common(rows, 0.05, is_tangled) ? "its lines run into each other" : "";
}

}  // namespace gpuimg::layout
