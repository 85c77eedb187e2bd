#include "io/pdf/module/text_runs.hpp"

#include <utility>
#include "interface/pdf_decimal.hpp"

namespace gpuimg::pdf {
namespace {

TextRun::Role role_of(const GraphicsState &state) {
  constexpr double kFaintestAlpha = 0.02;
  const double alpha = std::max(state.text_mode == TextRun::kStroked ? 0 : state.fill.alpha,
                                state.text_mode == TextRun::kFilled ? 0 : state.stroke.alpha);
  if (state.text_mode == TextRun::kInvisible ||
      (state.text_mode < TextRun::kInvisible && alpha * state.group_alpha < kFaintestAlpha)) {
    return TextRun::Role::invisible;
  }
  return state.font->is_readable ? TextRun::Role::own : TextRun::Role::unreadable;
}

// No viewer enlarges a page enough to show such letters. `to_page` is from the text's space.
bool is_too_small(const GraphicsState &state, const Affine &to_page, const Survey &survey) {
  constexpr double kSmallestPoints = 0.2;
  constexpr double kSmallestShare = 1.0 / 3000;  // of a small page's longer side
  const double size = std::abs(state.font_size) * state.font->em;
  const double width = size * std::abs(state.stretch) * std::hypot(to_page.xx, to_page.yx);
  const double height = size * std::hypot(to_page.xy, to_page.yy);
  return std::min(width, height) <
         std::min(kSmallestPoints * survey.units_per_point, kSmallestShare * survey.box.longer_side());
}

bool is_level(const GraphicsState &state, const Affine &to_page) {
  return to_page.yx == 0 && to_page.xx * state.font_size * state.stretch > 0 &&
         to_page.yy * state.font_size > 0 && !state.font->is_vertical;
}

// Unknown unless the text has one colour.
double text_shade(const GraphicsState &state) {
  if (state.text_mode == TextRun::kStroked) {
    return state.stroke.shade;
  }
  const bool is_bold =
      state.text_mode == TextRun::kFilledAndStroked && state.fill.shade == state.stroke.shade;
  return state.text_mode == TextRun::kFilled || is_bold ? state.fill.shade : kUnknownShade;
}

}  // namespace

void TextRuns::perform(const Operation &operation, GraphicsState &state) {
  const std::string_view word = operation.word;
  const std::vector<double> &numbers = operation.numbers;
  if (word == "TJ" || word == "Tj") {
    show(operation, state, "");
  } else if ((word == "Td" || word == "TD") && numbers.size() == 2) {
    state.leading = word == "TD" ? -numbers[1] : state.leading;
    move_line(numbers[0], numbers[1]);
  } else if (word == "Tm" || word == "BT") {
    start_line(matrix_of(numbers));
  } else if (word == "T*") {
    move_line(0, -state.leading);
  } else if (word == "'") {
    move_line(0, -state.leading);
    show(operation, state, "T*");
  } else if (word == "\"" && numbers.size() == 2 && operation.operands.size() == 3) {
    state.word_spacing = numbers[0];
    state.character_spacing = numbers[1];
    move_line(0, -state.leading);
    show(operation, state, join(operation.operands[0].text, " Tw ", operation.operands[1].text, " Tc T*"));
  } else if (word == "Tc") {
    state.character_spacing = operation.number();
  } else if (word == "Tw") {
    state.word_spacing = operation.number();
  } else if (word == "Tz") {
    state.stretch = operation.number() / 100;
  } else if (word == "TL") {
    state.leading = operation.number();
  } else if (word == "Ts") {
    state.rise = operation.number();
  } else if (word == "Tr") {
    state.text_mode = static_cast<int>(std::clamp<double>(operation.number(), 0, TextRun::kOnlyClips));
  }
}

void TextRuns::start_line(const Affine &matrix) {
  line_ = matrix;
  advance_ = slack_ = 0;
  continues_ = false;
}

// The characters of a ligature share its width.
void TextRuns::list_glyph(const Spelling &spelling, double start, const GraphicsState &state,
                          const Affine &to_page, double em) {
  std::vector<PdfGlyph> &glyphs = *survey_.glyphs;
  if (spelling[0] == ' ' || std::ssize(glyphs) >= kMostGlyphs) {
    return;
  }
  const int count = spelling[1] == 0 ? 1 : spelling[2] == 0 ? 2 : 3;
  const double width = (advance_ - start) / count;
  for (int i = 0; i < count; ++i, start += width) {
    const PdfRectangle own{start, state.rise + state.font->descent * state.font_size, start + width,
                           state.rise + state.font->ascent * state.font_size};
    const PdfRectangle box =
        to_page.xy == 0 && to_page.yx == 0
            ? around(mapped_point(to_page, own.left, own.bottom), mapped_point(to_page, own.right, own.top))
            : mapped(to_page, own);
    if (box.left > survey_.box.right || box.right < survey_.box.left) {
      continue;
    }
    const char32_t character = spelling[i] != 0 ? static_cast<char32_t>(spelling[i]) : PdfGlyph::kUnknown;
    glyphs.push_back({character, static_cast<float>(box.left), static_cast<float>(box.bottom),
                      static_cast<float>(box.right), static_cast<float>(box.top),
                      static_cast<float>(to_page.y(start, state.rise)), static_cast<float>(em)});
  }
}

// `core` grows from left to right, whichever way the font runs. Says whether all the codes have characters.
bool TextRuns::advance_over(std::string_view codes, const GraphicsState &state, const Affine &to_page,
                            double em, PdfRectangle &core) {
  const Font &font = *state.font;
  const double scale = state.font_size * state.stretch;
  bool are_spelled = true;
  survey_.code_count += std::ssize(codes) / font.code_bytes;
  const auto byte = [&](size_t at) { return size_t{static_cast<uint8_t>(codes[at])}; };
  for (size_t at = 0; at + font.code_bytes <= codes.size(); at += font.code_bytes) {
    const size_t code = font.code_bytes == 1 ? byte(at) : byte(at) << 8 | byte(at + 1);
    const bool is_space = font.code_bytes == 1 && code == ' ';
    const double start = advance_ - slack_;
    const double before = std::exchange(advance_, advance_ + font.width(code) * scale);
    are_spelled = are_spelled && font.spelling(code)[0] != 0;
    if (survey_.glyphs) {
      list_glyph(font.spelling(code), before, state, to_page, em);
    }
    slack_ += font.has_widths ? 0 : (Font::kWidest - Font::kNarrowest) * scale;
    if (!is_space) {
      core.left = std::min({core.left, start, advance_});
      core.right = std::max({core.right, start, advance_});
    }
    advance_ += (state.character_spacing + (is_space ? state.word_spacing : 0)) * state.stretch;
  }
  return are_spelled;
}

void TextRuns::show(const Operation &operation, const GraphicsState &state, std::string line_move) {
  constexpr double kClipTolerance = 0.35;  // of an em: a trailing space may be cut off
  if (!state.font) {
    return;
  }
  const Font &font = *state.font;
  const double size = state.font_size;
  const Affine to_page = state.to_page * line_;
  const double em = std::abs(size) * font.em * std::hypot(to_page.xy, to_page.yy);
  PdfRectangle core{.bottom = state.rise + font.core_bottom * size, .top = state.rise + font.core_top * size};
  bool is_simple = font.has_widths && font.em == 1 && is_level(state, to_page) && !state.is_optional;
  for (const Token &operand : operation.operands) {
    if (operand.kind == Token::Kind::string) {
      is_simple = advance_over(operand.value(), state, to_page, em, core) && is_simple;
    } else if (operation.word == "TJ") {
      advance_ -= leading_decimal(operand.text) / 1000 * size * state.stretch * (font.is_vertical ? -1 : 1);
    }
  }
  const bool has_ink = core.left <= core.right;
  if (font.is_vertical) {
    core = {-size / 4, -core.right, size / 4, -core.left};
  }
  TextRun run{.role = is_too_small(state, to_page, survey_) ? TextRun::Role::invisible : role_of(state),
              .core = has_ink ? overlap(mapped(to_page, core), survey_.box) : PdfRectangle(),
              .em = em,
              .shade = text_shade(state),
              .is_simple = is_simple,
              .has_ocr_font = font.is_for_ocr,
              .paints_before = survey_.paints.size(),
              .glyphs_end = survey_.glyphs ? survey_.glyphs->size() : 0,
              .form = form_,
              .begin = operation.begin,
              .end = operation.end,
              .line_move = std::move(line_move),
              .mode = state.text_mode,
              .continues = std::exchange(continues_, true)};
  run.is_masked = state.has_soft_mask || state.has_narrow_clip ||
                  !state.clip.grown(kClipTolerance * run.em).contains(run.core) ||
                  overlap(state.clip, run.core).is_empty();
  if (font.is_bold || state.text_mode == TextRun::kFilledAndStroked) {
    survey_.artwork.add_bold_text(run.core, em);
  }
  survey_.runs.push_back(std::move(run));
}

}  // namespace gpuimg::pdf
