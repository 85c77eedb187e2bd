#include "ocr/pdf/placed_text.hpp"

#include <utility>

#include "core/utf8.hpp"
#include "ocr/pdf/own_text.hpp"
#include "ocr/pdf/page_words.hpp"

namespace gpuimg {
namespace {

// In sizes of the font.
constexpr float kHighestRaise = 0.7F;       // of a superscript
constexpr float kNarrowestGutter = 0.5F;    // between lines that stand side by side
constexpr float kWidestLineSpacing = 1.5F;  // within a paragraph
constexpr float kWidestFlowSpacing = 5;

// A line as it stands on the page. pdftotext joins one that ends in a hyphen to the next, without the hyphen.
struct Row {
  size_t first = 0;  // glyph
  size_t end = 0;
  std::vector<OwnWord> words;  // in the page's units
  size_t bytes = 0;            // that it accounts for in pdftotext's line
};

class Placer {
 public:
  explicit Placer(std::span<const PdfGlyph> glyphs) : glyphs_(glyphs), is_used_(glyphs.size()) {}

  // The row at the start of `text`, which is not empty. `above` is a glyph of the flow's last row.
  std::optional<Row> take_row(std::string_view text, const PdfGlyph *above) {
    std::optional<Row> row = follows(next_, above) ? match(text, next_) : std::nullopt;
    row = row ? std::move(row) : search(text, above);
    if (row) {
      is_used_[row->first] = true;
      next_ = row->end;
    }
    return row;
  }

 private:
  // Whether the glyph after this one is on the same line of the page.
  [[nodiscard]] bool stays_level(size_t index) const {
    if (index + 1 == glyphs_.size()) {
      return false;
    }
    const PdfGlyph &glyph = glyphs_[index];
    const PdfGlyph &next = glyphs_[index + 1];
    const float size = std::max(glyph.size, next.size);
    return std::abs(next.baseline - glyph.baseline) < kHighestRaise * size && next.left > glyph.left - size;
  }

  [[nodiscard]] bool may_end_row(size_t index) const {
    return !stays_level(index) ||
           glyphs_[index + 1].left - glyphs_[index].right > kNarrowestGutter * glyphs_[index].size;
  }

  [[nodiscard]] bool follows(size_t index, const PdfGlyph *above) const {
    if (index >= glyphs_.size() || is_used_[index]) {
      return false;
    }
    const PdfGlyph &glyph = glyphs_[index];
    return above == nullptr || (above->baseline - glyph.baseline > glyph.size / 2 &&
                                above->baseline - glyph.baseline < kWidestLineSpacing * 2 * glyph.size);
  }

  // The nearest to the row above; or the highest, for a flow's first.
  std::optional<Row> search(std::string_view text, const PdfGlyph *above) {
    const auto distance = [&](const PdfGlyph &glyph) {
      return above != nullptr
                 ? std::abs(glyph.baseline - above->baseline) + std::abs(glyph.left - above->left)
                 : -glyph.baseline;
    };
    std::optional<Row> best;
    for (size_t index = 0; index < glyphs_.size() && --steps_left_ > 0; ++index) {
      const PdfGlyph &glyph = glyphs_[index];
      const bool is_near = above == nullptr || std::abs(glyph.baseline - above->baseline) <
                                                   kWidestFlowSpacing * std::max(glyph.size, above->size);
      if (!is_near || is_used_[index] || (index > 0 && !may_end_row(index - 1)) ||
          (best && distance(glyph) >= distance(glyphs_[best->first]))) {
        continue;
      }
      if (std::optional<Row> row = match(text, index)) {
        best = std::move(row);
      }
    }
    return steps_left_ > 0 ? std::move(best) : std::nullopt;
  }

  std::optional<Row> match(std::string_view text, size_t first) {
    constexpr size_t kUsualWords = 16;
    Row row{.first = first, .end = first};
    OwnWord word;
    for (; row.bytes < text.size(); --steps_left_) {
      const FirstCharacter next(text.substr(row.bytes));
      if (next.code == ' ') {
        if (!word.text.empty()) {
          row.words.reserve(kUsualWords);
          row.words.push_back(std::exchange(word, {}));
        }
        ++row.bytes;
        continue;
      }
      if (row.end > first && !stays_level(row.end - 1)) {
        return std::nullopt;
      }
      const PdfGlyph &glyph = glyphs_[row.end++];
      word.area = around(word.area, glyph.box());
      const bool is_last = row.bytes + next.bytes == text.size();
      if (glyph.character == '-' && (next.code != '-' || (!is_last && !stays_level(row.end - 1)))) {
        word.text += '-';
        break;
      }
      if (!glyph.may_be(next.code)) {
        return std::nullopt;
      }
      word.text += text.substr(row.bytes, next.bytes);
      row.bytes += next.bytes;
    }
    if (word.text.empty() || !may_end_row(row.end - 1)) {
      return std::nullopt;
    }
    row.words.push_back(std::move(word));
    return row;
  }

  std::span<const PdfGlyph> glyphs_;
  std::vector<bool> is_used_;  // as a row's first
  size_t next_ = 0;
  int64_t steps_left_ = 200 * std::ssize(glyphs_);  // so that searching ends in good time
};

bool starts_paragraph(const PdfGlyph &glyph, const PdfGlyph &above) {
  constexpr float kSizeTolerance = 0.05F;
  return above.baseline - glyph.baseline > kWidestLineSpacing * above.size ||
         std::abs(glyph.size - above.size) > kSizeTolerance * above.size;
}

// The first glyph of a row may be a footnote's number.
const PdfGlyph &largest_glyph(std::span<const PdfGlyph> glyphs) {
  return *std::max_element(glyphs.begin(), glyphs.end(),
                           [](const PdfGlyph &a, const PdfGlyph &b) { return a.size < b.size; });
}

}  // namespace

// A blank line ends each of Poppler's flows, which are our blocks.
std::optional<TextElement> place_text(std::string_view text, std::span<const PdfGlyph> glyphs,
                                      const Affine &to_pixels) {
  Placer placer(glyphs);
  TextElement page;
  PdfRectangle whole;
  const PdfGlyph *above = nullptr;
  while (!text.empty()) {
    if (text[0] == '\n') {
      above = text.starts_with("\n\n") ? nullptr : above;
      text.remove_prefix(1);
      continue;
    }
    std::optional<Row> row = placer.take_row(text.substr(0, text.find('\n')), above);
    if (!row) {
      return std::nullopt;
    }
    text.remove_prefix(row->bytes);
    if (above == nullptr) {
      page.children.emplace_back();
      whole = {};
    }
    TextElement &block = page.children.back();
    const PdfGlyph &leader = largest_glyph(glyphs.subspan(row->first, row->end - row->first));
    if (above == nullptr || starts_paragraph(leader, *above)) {
      block.children.emplace_back();
    }
    for (OwnWord &word : row->words) {
      word.area = mapped(to_pixels, word.area);
      whole = around(whole, word.area);
    }
    block.box = pixel_box(whole);
    block.children.back().children.push_back(own_line(std::move(row->words), 0));
    above = &leader;
  }
  return page;
}

}  // namespace gpuimg
