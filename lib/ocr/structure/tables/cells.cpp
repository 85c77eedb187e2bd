#include <utility>

#include "ocr/structure/tables/grid.hpp"
#include "ocr/structure/wording.hpp"

namespace gpuimg::structure {
namespace {

constexpr double kNear = 0.5;  // ems from a rule to the parting that it stands for

struct Piece {
  int first = 0;  // columns
  int last = 0;
  std::vector<const Phrase *> phrases;
  int row_span = 1;
  bool is_covered = false;  // by the piece above it
};

class CellMaker {
 public:
  CellMaker(const LevelPage &page, const Grid &grid) : page_(page), grid_(grid), rows_(grid.rows.size()) {
    auto line = grid.lines.begin();
    for (int row = 0; row < std::ssize(rows_); ++row) {
      const auto first = line;
      while (line != grid.lines.end() && line->row == row) {
        ++line;
      }
      rows_[row] = pieces_of({first, line});
      join_across(row);
    }
    for (int row = static_cast<int>(rows_.size()) - 1; row > 0; --row) {
      join_up(row);
    }
    header_rows_ = header_rows();
  }

  // A name that runs on into its empty row is the title of a section, and spans all columns. One with no
  // names under it spans the rows of its group.
  void extend_names() {
    Piece *name = nullptr;
    for (int row = std::max(header_rows_, 1); row < std::ssize(rows_); ++row) {
      std::vector<Piece> &pieces = rows_[row];
      if (is_title(row)) {
        pieces.resize(1);
        pieces[0].last = static_cast<int>(grid_.columns.size()) - 1;
      }
      Piece &first = pieces[0];
      if (first.is_covered) {
        continue;
      }
      if (name == nullptr || !first.phrases.empty() || first.last != name->last || pieces.size() < 2 ||
          is_ruled_above(first, row)) {
        name = first.phrases.empty() ? nullptr : &first;
        continue;
      }
      name->row_span += first.row_span;
      first.is_covered = true;
    }
  }

  [[nodiscard]] Table table() const {
    Table table{.rows = static_cast<int>(rows_.size()), .columns = static_cast<int>(grid_.columns.size())};
    for (int row = 0; row < table.rows; ++row) {
      for (const Piece &piece : rows_[row]) {
        if (!piece.is_covered) {
          table.cells.push_back(cell_of(piece, row));
        }
      }
    }
    table.header_rows = header_rows_;
    return table;
  }

  [[nodiscard]] Area area_of(const Cell &cell) const {
    return {{grid_.columns[cell.column].x.from, grid_.columns[cell.column + cell.column_span - 1].x.to},
            {grid_.rows[cell.row].y.from, grid_.rows[cell.row + cell.row_span - 1].y.to}};
  }

 private:
  [[nodiscard]] std::vector<Piece> pieces_of(std::span<const GridLine> lines) const {
    std::vector<bool> goes_on(grid_.columns.size());  // from the column before
    for (const GridLine &line : lines) {
      for (const Entry &entry : line.entries) {
        std::fill(goes_on.begin() + entry.first + 1, goes_on.begin() + entry.last + 1, true);
      }
    }
    std::vector<Piece> pieces;
    std::vector<size_t> owners;
    for (int column = 0; column < std::ssize(goes_on); ++column) {
      if (!goes_on[column]) {
        pieces.push_back({.first = column});
      }
      pieces.back().last = column;
      owners.push_back(pieces.size() - 1);
    }
    for (const GridLine &line : lines) {
      for (const Entry &entry : line.entries) {
        pieces[owners[entry.first]].phrases.push_back(&entry.phrase);
      }
    }
    return pieces;
  }

  [[nodiscard]] double upright_share(double x, const Span &heights) const {
    return ruled_share(page_.upright_rules, Span{x, x}.grown(kNear * grid_.em), heights);
  }

  // Where a rule that runs down most of the table stops for a row, the cells on either side are one.
  void join_across(int row) {
    constexpr double kGone = 0.3;  // of the row's height
    std::vector<Piece> joined;
    for (Piece &piece : rows_[row]) {
      const Column &column = grid_.columns[piece.first];
      if (!column.has_rule || upright_share(column.x.from, grid_.area.y) < kGone ||
          upright_share(column.x.from, grid_.rows[row].y) > kGone ||
          (!piece.phrases.empty() && !joined.back().phrases.empty()) || is_unruled(row)) {
        joined.push_back(std::move(piece));
        continue;
      }
      joined.back().last = piece.last;
      joined.back().phrases.insert(joined.back().phrases.end(), piece.phrases.begin(), piece.phrases.end());
    }
    rows_[row] = std::move(joined);
  }

  // A row of several entries without any upright rule, such as a shaded header, tells nothing by their lack.
  [[nodiscard]] bool is_unruled(int row) const {
    const bool has_several = std::any_of(grid_.lines.begin(), grid_.lines.end(), [&](const GridLine &line) {
      return line.row == row && line.entries.size() > 1;
    });
    return has_several &&
           std::none_of(grid_.columns.begin() + 1, grid_.columns.end(), [&](const Column &column) {
             return upright_share(column.x.from, grid_.rows[row].y) > 0.5;
           });
  }

  [[nodiscard]] int set_off_rows() const {
    return grid_.header_lines > 0 ? grid_.lines[grid_.header_lines - 1].row + 1 : 0;
  }

  [[nodiscard]] bool is_ruled_above(const Piece &piece, int row) const {
    const double y = grid_.rows[row].y.from;
    return ruled_share(page_.level_rules, Span{y, y}.grown(kNear * grid_.em),
                       {grid_.columns[piece.first].text.from, grid_.columns[piece.last].text.to}) > 0.5;
  }

  [[nodiscard]] bool is_title(int row) const {
    const std::vector<Piece> &pieces = rows_[row];
    const auto is_blank = [&](const Piece &piece) {
      return piece.phrases.empty() && piece.row_span == 1 && !piece.is_covered &&
             upright_share(grid_.columns[piece.first].x.from, grid_.rows[row].y) < 0.5;
    };
    return pieces[0].last > 0 && !pieces[0].phrases.empty() && pieces[0].row_span == 1 &&
           !pieces[0].is_covered && std::all_of(pieces.begin() + 1, pieces.end(), is_blank);
  }

  [[nodiscard]] bool are_one(const Piece &upper, const Piece &lower, int row) const {
    if (is_ruled_above(lower, row)) {
      return false;
    }
    const Row &place = grid_.rows[row];
    const bool have_text = !upper.phrases.empty() && !lower.phrases.empty();
    const Span parting = Span{place.y.from, place.y.from}.grown(grid_.em / 2);
    const bool is_boxed = upright_share(grid_.columns[lower.first].x.from, parting) > 0.5 ||
                          upright_share(grid_.columns[lower.last].x.to, parting) > 0.5;
    if (row < set_off_rows()) {
      // A heading of one column that stands beside both a spanning heading and those under it.
      return lower.first == lower.last &&
             (!upper.phrases.empty() || (place.has_rule && is_boxed) || stands_high(lower, place));
    }
    return place.has_rule && grid_.has_ruled_rows &&
           (!have_text || (is_boxed && goes_on(*upper.phrases.back(), *lower.phrases.front(), row)));
  }

  // Whether a line under a missing rule belongs to the one above: by its wording, or since it is not level
  // with the rest of its row.
  [[nodiscard]] bool goes_on(const Phrase &upper, const Phrase &lower, int row) const {
    const bool is_level = std::any_of(grid_.lines.begin(), grid_.lines.end(), [&](const GridLine &line) {
      return line.row == row && line.entries.size() > 1 &&
             std::abs(line.y - lower.y) < kSameLine * grid_.em / 2;
    });
    return !is_level || starts_with_small_letter(lower.text) || lower.text.starts_with('(') ||
           ends_unfinished(upper.text);
  }

  [[nodiscard]] bool stands_high(const Piece &piece, const Row &place) const {
    return !piece.phrases.empty() && piece.phrases.front()->y < place.y.from + grid_.em / 4;
  }

  void join_up(int row) {
    auto upper = rows_[row - 1].begin();
    for (Piece &lower : rows_[row]) {
      while (upper->last < lower.first) {
        ++upper;
      }
      if (upper->first == lower.first && upper->last == lower.last && are_one(*upper, lower, row)) {
        upper->phrases.insert(upper->phrases.end(), lower.phrases.begin(), lower.phrases.end());
        upper->row_span += lower.row_span;
        lower.is_covered = true;
      }
    }
  }

  [[nodiscard]] Cell cell_of(const Piece &piece, int row) const {
    Cell cell{{}, row, piece.first, piece.row_span, piece.last - piece.first + 1};
    for (const Phrase *phrase : piece.phrases) {
      const auto added = cell.words.insert(cell.words.end(), phrase->words.begin(), phrase->words.end());
      if (std::all_of(added, cell.words.end(),
                      [&](int word) { return page_.words[word].line == page_.words[*added].line; })) {
        std::sort(added, cell.words.end());  // which is their reading order, also from right to left
      }
    }
    cell.box = page_.box_of(area_of(cell));
    return cell;
  }

  // Those that are set off, and any more that spanning headings need under them.
  [[nodiscard]] int header_rows() const {
    const auto has = [&](int row, const auto &test) {
      return std::any_of(rows_[row].begin(), rows_[row].end(), test);
    };
    const auto has_amount = [](const Piece &piece) {
      return piece.first > 0 && piece.phrases.size() == 1 && is_amount(*piece.phrases[0]) &&
             !piece.phrases[0]->is_bold;
    };
    const auto spans = [](const Piece &piece) {
      return piece.row_span > 1 || (piece.last > piece.first && !piece.phrases.empty());
    };
    int count = std::max(set_off_rows(), 1);
    if (count == 1 && has(0, has_amount) && (grid_.has_ruled_rows || set_off_rows() == 0)) {
      return 0;
    }
    while (count + 1 < std::ssize(rows_) && has(count - 1, spans) && !has(count, has_amount) &&
           rows_[count].size() > 1) {
      ++count;
    }
    return count;
  }

  const LevelPage &page_;
  const Grid &grid_;
  std::vector<std::vector<Piece>> rows_;
  int header_rows_ = 0;
};

}  // namespace

Table make_cells(const LevelPage &page, const Grid &grid, const std::vector<int> &others,
                 bool extends_names) {
  CellMaker maker(page, grid);
  if (extends_names) {
    maker.extend_names();
  }
  Table table = maker.table();
  for (const int index : others) {
    const Word &word = page.words[index];
    const auto cell = std::find_if(table.cells.begin(), table.cells.end(), [&](const Cell &one) {
      return maker.area_of(one).holds(word.ink.x.middle(), word.y);
    });
    if (cell != table.cells.end()) {
      cell->words.push_back(index);
    }
  }
  return table;
}

}  // namespace gpuimg::structure
