#include "ocr/card_order.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>
#include <utility>

#include "ocr/layout/boxes.hpp"
#include "ocr/line_order.hpp"
#include "ocr/proofreading/legibility.hpp"

namespace gpuimg {
namespace {

using Pieces = std::span<ReadLine>;

constexpr double kLarger = 1.7;    // a figure's x-height over its label's
constexpr double kFarthest = 1.2;  // from one to the other, in heights of the figure

bool is_figure(const ReadLine &piece) {
  return std::any_of(piece.reading.words.begin(), piece.reading.words.end(), [](const Word &word) {
    return std::any_of(word.text.begin(), word.text.end(), is_digit);
  });
}

bool are_labels_of(Pieces labels, Pieces figures) {
  return std::equal(labels.begin(), labels.end(), figures.begin(), figures.end(),
                    [](const ReadLine &label, const ReadLine &figure) {
                      const layout::Rect small = layout::ink_box(label.place);
                      const layout::Rect large = layout::ink_box(figure.place);
                      return !label.reading.words.empty() && is_figure(figure) && label.to_sheet.xx > 0 &&
                             figure.place.x_height >= kLarger * label.place.x_height &&
                             small.x_overlap(large) > 0 &&
                             -small.y_overlap(large) <= kFarthest * large.height();
                    });
}

// Appends the pieces of the rows, which have equally many, column by column.
void append_cards(std::span<const Pieces> rows, std::vector<ReadLine> &sorted) {
  for (size_t card = 0; card < rows.front().size(); ++card) {
    for (const Pieces &row : rows) {
      TextLine &place = sorted.emplace_back(std::move(row[card])).place;
      place.continues_line = false;
      place.starts_block = place.starts_paragraph = &row == rows.data();
    }
  }
}

// Large figures are parted by spaces that are narrow for their size.
std::vector<ReadLine> parted_as(Pieces labels, Pieces figures) {
  std::vector<ReadLine> parts;
  for (const ReadLine &figure : figures) {
    parts.push_back(figure);
    for (size_t i = 1; i < labels.size(); ++i) {
      const double between =
          (layout::ink_box(labels[i - 1].place).right + layout::ink_box(labels[i].place).left) / 2.0;
      if (std::optional<ReadLine> right = split_off(parts.back(), between)) {
        parts.push_back(std::move(*right));
      }
    }
  }
  return parts;
}

// One for each of the labels, or none if the row has no figures that they label.
std::vector<ReadLine> figures_of(Pieces labels, Pieces row) {
  if (labels.size() < 2 || row.front().place.x_height < kLarger * labels.front().place.x_height) {
    return {};
  }
  std::vector<ReadLine> figures =
      labels.size() == row.size() ? std::vector(row.begin(), row.end()) : parted_as(labels, row);
  return are_labels_of(labels, figures) ? figures : std::vector<ReadLine>();
}

}  // namespace

void pair_labels_with_figures(std::vector<ReadLine> &lines) {
  std::vector<Pieces> rows;
  for_each_line(lines, [&](Pieces pieces) { rows.push_back(pieces); });
  const auto figures_in = [&](size_t row, size_t labels) {
    return std::max(row, labels) < rows.size() ? figures_of(rows[labels], rows[row])
                                               : std::vector<ReadLine>();
  };
  std::vector<ReadLine> sorted;
  sorted.reserve(lines.size());
  for (size_t i = 0; i < rows.size();) {
    std::vector<ReadLine> below = figures_in(i + 1, i);
    std::vector<ReadLine> own = figures_in(i, i + 1);
    std::vector<Pieces> cards;
    if (!below.empty()) {
      cards = {rows[i], below};
      // A note below each figure, unless that labels the next row.
      if (i + 2 < rows.size() && are_labels_of(rows[i + 2], below) && figures_in(i + 3, i + 2).empty()) {
        cards.push_back(rows[i + 2]);
      }
    } else if (!own.empty()) {
      cards = {own, rows[i + 1]};
    }
    if (cards.empty()) {
      std::move(rows[i].begin(), rows[i].end(), std::back_inserter(sorted));
    } else {
      append_cards(cards, sorted);
    }
    i += std::max<size_t>(cards.size(), 1);
  }
  lines = std::move(sorted);
}

}  // namespace gpuimg
