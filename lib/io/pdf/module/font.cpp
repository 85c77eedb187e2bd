#include "io/pdf/module/font.hpp"

#include <utility>

#include "io/pdf/module/encodings.hpp"
#include "io/pdf/module/standard_fonts.hpp"

namespace gpuimg::pdf {
namespace {

constexpr double kGlyphUnit = 0.001;
constexpr int64_t kCodes = 1 << 16;

void set_widths(Font &font, int64_t first, int64_t last, double width) {
  if (first >= 0 && first <= last && last < kCodes) {
    font.widths.resize(std::max<size_t>(font.widths.size(), last + 1),
                       static_cast<float>(font.default_width));
    std::fill(font.widths.begin() + first, font.widths.begin() + last + 1, static_cast<float>(width));
  }
}

void set_listed_widths(Font &font, int64_t first, const Object &list, double unit) {
  first = std::min(first, kCodes);
  for (const double width : numbers_of(items(list))) {
    set_widths(font, first, first, width * unit);
    ++first;
  }
}

// /W holds "first [width width ...]" and "first last width".
void read_cid_widths(Font &font, const Object &descendant) {
  Object usual = entry(descendant, "/DW");
  font.has_widths = true;
  font.default_width = usual.isNumber() ? number_of(usual) * kGlyphUnit : 1;
  std::vector<Object> list = items(entry(descendant, "/W"));
  list.resize(std::min<size_t>(list.size(), 2 * kCodes));
  for (size_t i = 0; i + 1 < list.size();) {
    const int64_t first = integer_of(list[i], -1);
    if (list[i + 1].isArray()) {
      set_listed_widths(font, first, list[i + 1], kGlyphUnit);
      i += 2;
    } else {
      set_widths(font, first, integer_of(list[i + 1], -1),
                 i + 2 < list.size() ? number_of(list[i + 2]) * kGlyphUnit : 0);
      i += 3;
    }
  }
}

void read_descriptor(Font &font, const Object &owner) {
  constexpr double kHighest = 3;
  const Object descriptor = entry(owner, "/FontDescriptor");
  const double ascent = std::abs(number_of(entry(descriptor, "/Ascent"))) * kGlyphUnit;
  const double descent = std::abs(number_of(entry(descriptor, "/Descent"))) * kGlyphUnit;
  font.ascent = ascent > 0 && ascent < kHighest ? ascent : font.ascent;
  font.descent = descent > 0 && descent < kHighest ? -descent : font.descent;
}

void use_standard_measures(Font &font, const StandardFont &standard, bool is_own_encoding) {
  constexpr size_t kOpeningQuote = 0x91;
  font.ascent = standard.ascent * kGlyphUnit;
  font.descent = standard.descent * kGlyphUnit;
  if (std::exchange(font.has_widths, true)) {
    return;
  }
  font.widths.resize(StandardFont::kFirstCode);
  for (const int16_t width : standard.widths) {
    font.widths.push_back(static_cast<float>(width * kGlyphUnit));
  }
  if (is_own_encoding) {
    font.widths['`'] = font.widths[kOpeningQuote];
    font.widths['\''] = font.widths[kOpeningQuote + 1];
  }
}

void read_codes(Font &font, const Object &dictionary, bool opens_program) {
  const std::optional<StandardFont> standard = standard_font(name_of(entry(dictionary, "/BaseFont")));
  font.spellings = read_encoding(dictionary, standard.has_value(), opens_program);
  if (Object encoding = entry(dictionary, "/Encoding");
      standard && (encoding.isNull() || name_of(encoding) == "/WinAnsiEncoding")) {
    use_standard_measures(font, *standard, encoding.isNull());
  }
}

Font composite_font(const Object &dictionary) {
  const std::vector<Object> descendants = items(entry(dictionary, "/DescendantFonts"));
  const Object descendant = descendants.empty() ? Object::newNull() : descendants[0];
  const std::string encoding = name_of(entry(dictionary, "/Encoding"));
  const std::string collection = string_of(entry(entry(descendant, "/CIDSystemInfo"), "/Ordering"));
  const bool is_known_collection = collection == "Japan1" || collection == "GB1" || collection == "CNS1" ||
                                   collection == "Korea1" || collection == "UCS";
  Font font{.is_vertical = encoding.ends_with("-V"),
            .is_readable = is_known_collection || !entry(dictionary, "/ToUnicode").isNull()};
  if (encoding.starts_with("/Identity")) {
    font.code_bytes = 2;
    read_cid_widths(font, descendant);
  }
  read_descriptor(font, descendant);
  return font;
}

// The drawing of a Type 3 glyph may run upwards or downwards, so only the baseline is sure to cross it.
void scale_type3(Font &font) {
  const auto widest = std::max_element(font.widths.begin(), font.widths.end());
  font.em = widest != font.widths.end() && *widest > 0 ? *widest : 1;
  font.core_top = 0.1 * font.em;
  font.core_bottom = -font.core_top;
}

Font simple_font(const Object &dictionary, bool opens_program) {
  const std::string kind = name_of(entry(dictionary, "/Subtype"));
  const int64_t first_code = integer_of(entry(dictionary, "/FirstChar"), 0);
  const std::vector<double> matrix = numbers_of(items(entry(dictionary, "/FontMatrix")));
  Font font;
  if (Object widths = entry(dictionary, "/Widths"); widths.isArray()) {
    font.has_widths = true;
    font.default_width = 0;
    set_listed_widths(font, first_code, widths, matrix.empty() ? kGlyphUnit : matrix[0]);
  }
  if (kind == "/Type3") {
    scale_type3(font);
  } else {
    read_descriptor(font, dictionary);
    read_codes(font, dictionary, opens_program);
  }
  // Such a subset numbers its glyphs from 1, in the order of their first use.
  font.is_readable = kind != "/TrueType" || first_code != 1 || !entry(dictionary, "/Encoding").isNull() ||
                     !entry(dictionary, "/ToUnicode").isNull();
  return font;
}

// The last two are TeX's.
bool names_bold(std::string_view name) {
  constexpr std::array kWeights = {"Bold", "bold", "Black", "Heavy", "Demi", "-Bd", "-Medi", "CMBX", "SFBX"};
  return name.find("-Medium") == name.npos &&
         std::any_of(kWeights.begin(), kWeights.end(),
                     [&](const char *weight) { return name.find(weight) != name.npos; });
}

std::shared_ptr<const Font> read_font(const Object &dictionary, bool opens_program) {
  constexpr int64_t kLongestCmap = 1 << 20;
  const bool is_composite = name_of(entry(dictionary, "/Subtype")) == "/Type0";
  Font font = is_composite ? composite_font(dictionary) : simple_font(dictionary, opens_program);
  font.is_bold = names_bold(name_of(entry(dictionary, "/BaseFont")));
  const std::vector<uint8_t> cmap = read_stream(entry(dictionary, "/ToUnicode"), true, kLongestCmap).bytes;
  read_to_unicode({reinterpret_cast<const char *>(cmap.data()), cmap.size()}, font.spellings);
  const std::string name = name_of(entry(dictionary, "/BaseFont"));
  font.is_for_ocr = name.ends_with("GpuimgBlank") || name.ends_with("GlyphLessFont");
  return std::make_shared<const Font>(std::move(font));
}

}  // namespace

std::shared_ptr<const Font> Fonts::get(const Object &dictionary, bool opens_program) {
  constexpr size_t kMostKnown = 256;
  if (!dictionary.isIndirect()) {
    return read_font(dictionary, opens_program);
  }
  const std::pair key(dictionary.getObjGen(), opens_program);
  if (const auto found = known_.find(key); found != known_.end()) {
    return found->second;
  }
  if (known_.size() == kMostKnown) {
    known_.clear();
  }
  return known_.emplace(key, read_font(dictionary, opens_program)).first->second;
}

}  // namespace gpuimg::pdf
