#include "ocr/pdf/glyph_text.hpp"

#include <utility>

#include "core/utf8.hpp"
#include "ocr/pdf/own_text.hpp"

namespace gpuimg {
namespace {

// In sizes of the font. Words and lines end where they do in pdftotext.
constexpr float kNarrowestSpace = 0.1F;
constexpr float kNarrowestSpaceAtScript = 0.03F;  // where the size or the baseline changes
constexpr float kWidestSpace = 1.5F;
constexpr float kWidestTracking = 0.4F;
constexpr float kNarrowestGutter = 0.8F;
constexpr float kDeepestKern = 0.25F;
constexpr float kHighestRaise = 0.5F;
constexpr float kWidestStep = 4;
constexpr float kWidestLabel = 3;
constexpr float kNarrowestColumn = 8;

constexpr size_t kMostRows = 500;

// In the page's units, which count upwards.
struct GlyphRow {
  std::span<const PdfGlyph> glyphs;
  float baseline = 0;  // of its largest glyph
  float size = 0;

  [[nodiscard]] float left() const { return glyphs.front().left; }
  [[nodiscard]] float right() const { return glyphs.back().right; }
};

// Not a mark that combines with another, a special space, or a control.
bool stands_alone(char32_t character) {
  if (character < 0x7F) {
    return character > ' ';
  }
  constexpr char32_t kSymbolBullet = 0xF0B7;  // as Word writes it
  const char *category = utf8proc_category_string(static_cast<utf8proc_int32_t>(character));
  return character == kSymbolBullet || (character != kReplacementCharacter &&
                                        std::string_view("LNPS").find(category[0]) != std::string_view::npos);
}

// Glyphs that were drawn in one go, from left to right. Empty if one is not known, or lies over the one
// before it as an accent does.
std::vector<GlyphRow> find_rows(std::span<const PdfGlyph> glyphs) {
  std::vector<GlyphRow> rows;
  for (const PdfGlyph &glyph : glyphs) {
    if (!stands_alone(glyph.character) || !(glyph.right > glyph.left) ||
        !std::isfinite(glyph.left + glyph.right + glyph.baseline + glyph.size) || rows.size() > kMostRows) {
      return {};
    }
    GlyphRow *row = rows.empty() ? nullptr : &rows.back();
    const float size = row != nullptr ? std::max(row->size, glyph.size) : 0;
    if (row == nullptr || std::abs(glyph.baseline - row->baseline) > kHighestRaise * size) {
      rows.push_back({{&glyph, 1}, glyph.baseline, glyph.size});
    } else if (row->right() - glyph.left >
               std::min(kDeepestKern * size, 0.75F * (glyph.right - glyph.left))) {
      return {};
    } else {
      *row = {
          {row->glyphs.data(), &glyph + 1}, glyph.size > row->size ? glyph.baseline : row->baseline, size};
    }
  }
  return rows;
}

// The gaps that could part two columns, each as the glyph before it. That after a bullet or a number cannot.
std::vector<const PdfGlyph *> gutters_in(const GlyphRow &row) {
  std::vector<const PdfGlyph *> gutters;
  for (const PdfGlyph *glyph = row.glyphs.data(); glyph != &row.glyphs.back(); ++glyph) {
    const float gap = glyph[1].left - glyph->right;
    if (gap > kNarrowestGutter * row.size && glyph->right - row.left() > kWidestLabel * row.size &&
        (gap > kWidestSpace * row.size ||
         std::min(glyph->right - row.left(), row.right() - glyph[1].left) > kNarrowestColumn * row.size)) {
      gutters.push_back(glyph);
    }
  }
  return gutters;
}

// As a page has whose columns were drawn row by row.
bool have_gutter(const std::vector<GlyphRow> &rows) {
  std::vector<const PdfGlyph *> above;
  for (const GlyphRow &row : rows) {
    std::vector<const PdfGlyph *> gutters = gutters_in(row);
    if (std::find_first_of(gutters.begin(), gutters.end(), above.begin(), above.end(),
                           [](const PdfGlyph *a, const PdfGlyph *b) {
                             const bool are_wide = std::min(a[1].left - a->right, b[1].left - b->right) >
                                                   kWidestSpace * a->size;
                             return (are_wide
                                         ? a->right < b[1].left && b->right < a[1].left
                                         : std::abs(a[1].left - b[1].left) < kNarrowestSpace * a->size) &&
                                    std::abs(a->baseline - b->baseline) < kWidestStep * a->size;
                           }) != gutters.end()) {
      return true;
    }
    above = std::move(gutters);
  }
  return false;
}

// One column is read downwards, whenever its header and footer were drawn. Several must have been drawn as
// they are read. False if they were not.
bool put_in_order(std::vector<GlyphRow> &rows) {
  constexpr float kLowestRow = 0.8F;
  bool has_columns = false;
  bool is_in_order = true;
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    for (auto later = row + 1; later != rows.end(); ++later) {
      const float drop = (row->baseline - later->baseline) / std::max(row->size, later->size);
      has_columns = has_columns || std::abs(drop) < kLowestRow;
      is_in_order = is_in_order && (drop >= kLowestRow || later->left() > row->right());
    }
  }
  if (!has_columns) {
    std::sort(rows.begin(), rows.end(),
              [](const GlyphRow &a, const GlyphRow &b) { return a.baseline > b.baseline; });
  }
  return !has_columns || is_in_order;
}

std::vector<OwnWord> words_of(std::span<const PdfGlyph> line, const Affine &to_pixels) {
  constexpr size_t kUsualWords = 20;
  std::vector<OwnWord> words;
  words.reserve(kUsualWords);
  const PdfGlyph *last = nullptr;
  for (const PdfGlyph &glyph : line) {
    const bool is_alike = last != nullptr && last->size == glyph.size && last->baseline == glyph.baseline;
    if (last == nullptr || glyph.left - last->right > (is_alike ? kNarrowestSpace * glyph.size
                                                                : kNarrowestSpaceAtScript * line[0].size)) {
      words.emplace_back();
    }
    OwnWord &word = words.back();
    if (glyph.character < 0x80) {
      word.text += static_cast<char>(glyph.character);
    } else {
      word.text += encode_utf8({&glyph.character, 1});
    }
    word.area = around(word.area, glyph.box());
    last = &glyph;
  }
  for (OwnWord &word : words) {
    word.area = mapped(to_pixels, word.area);
  }
  return words;
}

// Up to the row's first wide gap.
std::span<const PdfGlyph> first_line(std::span<const PdfGlyph> row) {
  const auto last = std::adjacent_find(row.begin(), row.end(), [](const PdfGlyph &a, const PdfGlyph &b) {
    return b.left - a.right > kWidestSpace * a.size;
  });
  return last == row.end() ? row : std::span(row.begin(), last + 1);
}

// Which of its gaps are spaces takes more to tell.
bool is_letter_spaced(const GlyphRow &row) {
  const std::span<const PdfGlyph> line = first_line(row.glyphs);
  const auto touch = [](const PdfGlyph &a, const PdfGlyph &b) {
    return b.left - a.right <= kNarrowestSpace * a.size;
  };
  return line.size() > 1 && line[1].left - line[0].right < kWidestTracking * row.size &&
         std::adjacent_find(line.begin(), line.end(), touch) == line.end();
}

// In reading order. Empty if there is any doubt.
std::vector<GlyphRow> regular_rows(std::span<const PdfGlyph> glyphs) {
  std::vector<GlyphRow> rows = find_rows(glyphs);
  if (have_gutter(rows) || std::any_of(rows.begin(), rows.end(), is_letter_spaced) || !put_in_order(rows)) {
    rows.clear();
  }
  return rows;
}

}  // namespace

bool are_regular(std::span<const PdfGlyph> glyphs) {
  return !regular_rows(glyphs).empty();
}

std::optional<TextElement> glyph_text(std::span<const PdfGlyph> glyphs, const Affine &to_pixels) {
  const std::vector<GlyphRow> rows = regular_rows(glyphs);
  if (rows.empty()) {
    return std::nullopt;
  }
  TextElement page;
  std::vector<TextElement> &lines = page.children.emplace_back().children.emplace_back().children;
  lines.reserve(rows.size());
  for (const GlyphRow &row : rows) {
    for (std::span<const PdfGlyph> rest = row.glyphs; !rest.empty();) {
      const std::span<const PdfGlyph> line = first_line(rest);
      lines.push_back(own_line(words_of(line, to_pixels), 0));
      rest = rest.subspan(line.size());
    }
  }
  return page;
}

}  // namespace gpuimg
