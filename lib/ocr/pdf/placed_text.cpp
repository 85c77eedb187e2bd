#include "ocr/pdf/placed_text.hpp"

#include <iterator>
#include <tuple>
#include <utility>

#include "core/utf8.hpp"
#include "ocr/pdf/own_text.hpp"
#include "ocr/pdf/page_words.hpp"

namespace gpuimg {
namespace {

// In sizes of the font.
constexpr float kHighestRaise = 0.7F;  // of a superscript
constexpr float kNarrowestSpace = 0.03F;
constexpr float kNarrowestGutter = 0.5F;    // between lines that stand side by side
constexpr float kWidestLineSpacing = 1.5F;  // within a paragraph

// Words whose glyphs were drawn one after the other, on one line of the page.
struct Piece {
  size_t first = 0;  // glyph
  size_t end = 0;
  std::vector<OwnWord> words;  // in the page's units
  size_t bytes = 0;            // that it accounts for in pdftotext's line
  // pdftotext joins a line that ends in a hyphen to the next, without the hyphen.
  bool ends_line = false;
};

bool share_baseline(const PdfGlyph &a, const PdfGlyph &b) {
  return std::abs(a.baseline - b.baseline) < kHighestRaise * std::max(a.size, b.size);
}

bool is_near(const PdfGlyph &a, const PdfGlyph &b) {
  constexpr float kWidestFlowSpacing = 5;
  return std::abs(a.baseline - b.baseline) < kWidestFlowSpacing * std::max(a.size, b.size);
}

class Placer {
 public:
  explicit Placer(std::span<const PdfGlyph> glyphs) : glyphs_(glyphs), is_used_(glyphs.size()) {}

  // The page's line at the start of `text`, with `first` and `end` of its first piece. `above` is a glyph of
  // the flow's last line, if it has one.
  std::optional<Piece> take_line(std::string_view text, const PdfGlyph *above) {
    Piece line = follows(next_, above) ? match(text, next_) : Piece();
    if (!line.ends_line || !stands_apart(line)) {
      line = search(text, above, false);
    }
    for (bool is_found = use(line); !line.ends_line;) {
      if (!is_found) {
        return std::nullopt;
      }
      Piece more = search(text.substr(line.bytes), &glyphs_[next_ - 1], true);
      is_found = use(more);
      std::move(more.words.begin(), more.words.end(), std::back_inserter(line.words));
      line.bytes += more.bytes;
      line.ends_line = more.ends_line;
    }
    return line;
  }

  [[nodiscard]] bool has_used_all() const { return std::count(is_used_.begin(), is_used_.end(), false) == 0; }

 private:
  // False if it is empty.
  bool use(const Piece &piece) {
    std::fill_n(is_used_.begin() + static_cast<ptrdiff_t>(piece.first), piece.end - piece.first, true);
    next_ = piece.end;
    return piece.end > piece.first;
  }

  // To the glyph after this one, in sizes of the font; infinite if that is on another line.
  [[nodiscard]] float gap_after(size_t index) const {
    if (index + 1 == glyphs_.size()) {
      return HUGE_VALF;
    }
    const PdfGlyph &glyph = glyphs_[index];
    const PdfGlyph &next = glyphs_[index + 1];
    return share_baseline(glyph, next) && next.left > glyph.left - glyph.size
               ? (next.left - glyph.right) / glyph.size
               : HUGE_VALF;
  }

  [[nodiscard]] bool stands_apart(const Piece &piece) const {
    return (piece.first == 0 || gap_after(piece.first - 1) > kNarrowestGutter) &&
           gap_after(piece.end - 1) > kNarrowestGutter;
  }

  [[nodiscard]] bool follows(size_t index, const PdfGlyph *above) const {
    if (index >= glyphs_.size() || above == nullptr) {
      return false;
    }
    const float drop = (above->baseline - glyphs_[index].baseline) / above->size;
    return drop > kHighestRaise && drop < 2 * kWidestLineSpacing;
  }

  // The longest piece. Of equal ones, the nearest to `last`; or the highest, for a flow's first. Empty if
  // there is none.
  Piece search(std::string_view text, const PdfGlyph *last, bool is_beside) {
    const auto rank = [&](const Piece &piece) {
      const PdfGlyph &glyph = glyphs_[piece.first];
      const float distance =
          last != nullptr ? std::abs(glyph.baseline - last->baseline) + std::abs(glyph.left - last->left)
                          : -glyph.baseline;
      return std::tuple(piece.bytes, stands_apart(piece), -distance);
    };
    for (size_t index = starts_.empty() ? 0 : glyphs_.size(); index < glyphs_.size(); ++index) {
      if (index == 0 || gap_after(index - 1) > kNarrowestSpace) {
        starts_.push_back(index);
      }
    }
    Piece best;
    for (const size_t index : starts_) {
      if (--steps_left_ < 0) {
        return {};
      }
      const PdfGlyph &glyph = glyphs_[index];
      if (last != nullptr &&
          !(is_beside ? share_baseline(glyph, *last) && glyph.left >= last->left : is_near(glyph, *last))) {
        continue;
      }
      Piece piece = match(text, index);
      if (!piece.words.empty() && (best.words.empty() || rank(piece) > rank(best))) {
        best = std::move(piece);
      }
    }
    return best;
  }

  // As many whole words as the glyphs from `first` on spell.
  Piece match(std::string_view text, size_t first) {
    constexpr size_t kUsualWords = 16;
    Piece piece{.first = first, .end = first};
    size_t read = std::min(text.find_first_not_of(' '), text.size());
    OwnWord word;
    for (size_t index = first; read < text.size() && index < glyphs_.size() && !is_used_[index];
         ++index, --steps_left_) {
      const PdfGlyph &glyph = glyphs_[index];
      const FirstCharacter next(text.substr(read));
      const float gap = gap_after(index);
      const bool is_dropped = glyph.character == '-' && gap > kNarrowestGutter &&
                              (next.code != '-' || (gap == HUGE_VALF && read + 1 < text.size()));
      if (!is_dropped && !glyph.may_be(next.code)) {
        break;
      }
      word.text += is_dropped ? "-" : text.substr(read, next.bytes);
      word.area = around(word.area, glyph.box());
      read += is_dropped ? 0 : next.bytes;
      if (is_dropped || read == text.size() || text[read] == ' ') {
        read = std::min(text.find_first_not_of(' ', read), text.size());
        piece.words.reserve(kUsualWords);
        piece.words.push_back(std::exchange(word, {}));
        piece.end = index + 1;
        piece.bytes = read;
        piece.ends_line = is_dropped || read == text.size();
      }
      if (piece.ends_line || gap == HUGE_VALF) {
        break;
      }
    }
    return piece;
  }

  std::span<const PdfGlyph> glyphs_;
  std::vector<bool> is_used_;
  std::vector<size_t> starts_;  // of words, once a search has needed them
  size_t next_ = 0;
  int64_t steps_left_ = 500 * std::ssize(glyphs_);  // so that searching ends in good time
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
    std::optional<Piece> row = placer.take_line(text.substr(0, text.find('\n')), above);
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
  return placer.has_used_all() ? std::optional(std::move(page)) : std::nullopt;
}

}  // namespace gpuimg
