#include "ocr/pdf/own_text.hpp"

#include <pugixml.hpp>
#include <utility>

#include "core/utf8.hpp"
#include "interface/pdf_decimal.hpp"
#include "ocr/output/characters.hpp"
#include "ocr/pdf/page_words.hpp"

namespace gpuimg {
namespace {

constexpr double kExact = 100;  // as a confidence

// Shares of a line's height, as they are in common fonts: Poppler gives only the box.
constexpr double kDescent = 0.22;
constexpr double kXHeight = 0.52;

using Word = OwnWord;

// The attributes are xMin, yMin, xMax and yMax, always in that order.
PdfRectangle area_of(const pugi::xml_node &node, double scale) {
  pugi::xml_attribute next = node.first_attribute();
  const auto side = [&] {
    return scale * leading_decimal(std::exchange(next, next.next_attribute()).value());
  };
  return {side(), side(), side(), side()};
}

// Clockwise, from the order of the words. A lone word that is higher than wide is taken to run upwards.
int quarter_turns_of(const std::vector<Word> &words) {
  const PdfRectangle &first = words.front().area;
  const PdfRectangle &last = words.back().area;
  if (words.size() == 1) {
    return first.height() > first.width() && decode_utf8(words[0].text).size() > 4 ? 3 : 0;
  }
  const double across = last.left + last.right - first.left - first.right;
  const double down = last.bottom + last.top - first.bottom - first.top;
  if (std::abs(across) >= std::abs(down) || std::abs(down) < first.height()) {
    return across >= 0 ? 0 : 2;
  }
  return down > 0 ? 1 : 3;
}

// That of the first word, unless it is a symbol whose font has a much higher box than the others'.
double first_height(const std::vector<Word> &words, int turns) {
  const auto height = [&](const Word &word) {
    return turns % 2 == 0 ? word.area.height() : word.area.width();
  };
  const auto longest = std::max_element(
      words.begin(), words.end(), [](const Word &a, const Word &b) { return a.text.size() < b.text.size(); });
  return std::min(height(words[0]), height(*longest));
}

// Poppler starts a word wherever the font changes, but prints a space only at a gap of 3% of the line's first
// font size.
std::vector<Word> join_touching(std::vector<Word> pieces, int turns) {
  constexpr double kNarrowestSpace = 0.033;  // of the box's height, which is a little less than the size
  const double size = first_height(pieces, turns);
  std::vector<Word> words;
  words.reserve(pieces.size());
  PdfRectangle last;
  for (Word &piece : pieces) {
    const PdfRectangle next = piece.area;
    const std::array gaps = {next.left - last.right, next.bottom - last.top, last.left - next.right,
                             last.bottom - next.top};
    if (!words.empty() && gaps.at(turns) < kNarrowestSpace * size) {
      words.back() = {words.back().text + piece.text, around(words.back().area, next)};
    } else {
      words.push_back(std::move(piece));
    }
    last = next;
  }
  return words;
}

// Poppler gives words and letters as they stand from left to right.
void put_in_reading_order(std::vector<Word> &words) {
  std::u32string shown;
  std::vector<size_t> owners;  // of each character: its word, or words.size() for a space
  for (size_t i = 0; i < words.size(); ++i) {
    shown += decode_utf8(words[i].text);
    owners.resize(shown.size(), i);
    shown += U' ';
    owners.push_back(words.size());
  }
  if (std::none_of(shown.begin(), shown.end(), runs_right_to_left)) {
    return;
  }
  std::vector<Word> ordered;
  size_t owner = words.size();
  for (const size_t index : bidirectional_order(shown, is_mostly_right_to_left(shown))) {
    const bool starts_word = std::exchange(owner, owners[index]) != owners[index];
    if (owner != words.size()) {
      if (starts_word) {
        ordered.push_back({"", words[owner].area});
      }
      ordered.back().text += encode_utf8(shown.substr(index, 1));
    }
  }
  words = std::move(ordered);
}

LineShape shape_of(const PdfRectangle &area, int turns) {
  const double height = turns % 2 == 0 ? area.height() : area.width();
  const double descent = kDescent * height;
  const std::array<LineShape, 4> baselines = {
      {{area.left, area.top - descent, area.right, area.top - descent},
       {area.left + descent, area.bottom, area.left + descent, area.top},
       {area.right, area.bottom + descent, area.left, area.bottom + descent},
       {area.right - descent, area.top, area.right - descent, area.bottom}}};
  LineShape shape = baselines.at(turns);
  shape.x_height = kXHeight * height;
  shape.ascent = (1 - kDescent - kXHeight) * height;
  shape.descent = descent;
  return shape;
}

bool is_ascii(const Word &word) {
  return std::all_of(word.text.begin(), word.text.end(), [](char byte) { return (byte & 0x80) == 0; });
}

TextElement read_line(const pugi::xml_node &node, double scale) {
  std::vector<Word> words;
  for (const pugi::xml_node &word : node.children("word")) {
    if (std::string text = escape_cell(word.child_value()); !text.empty()) {
      words.push_back({std::move(text), area_of(word, scale)});
    }
  }
  if (words.empty()) {
    return {};
  }
  const int turns = quarter_turns_of(words);
  words = join_touching(std::move(words), turns);
  const bool is_plain = std::all_of(words.begin(), words.end(), is_ascii);
  if (!is_plain) {
    put_in_reading_order(words);
  }
  TextElement line = own_line(std::move(words), turns);
  if (!is_plain && is_mostly_right_to_left(decode_utf8(line.text))) {
    line.direction = TextDirection::right_to_left;
  }
  return line;
}

void add_unless_empty(TextElement &parent, TextElement child) {
  if (!child.children.empty()) {
    parent.children.push_back(std::move(child));
  }
}

// Poppler's flows are our blocks, and its blocks our paragraphs.
TextElement read_flow(const pugi::xml_node &flow, double scale) {
  TextElement block;
  PdfRectangle whole;
  for (const pugi::xml_node &node : flow.children("block")) {
    TextElement paragraph;
    for (const pugi::xml_node &line : node.children("line")) {
      add_unless_empty(paragraph, read_line(line, scale));
    }
    whole = around(whole, area_of(node, scale));
    add_unless_empty(block, std::move(paragraph));
  }
  block.box = pixel_box(whole);
  return block;
}

}  // namespace

PopplerTask text_task(const PdfPage &found, int64_t page) {
  PopplerTask task{.arguments = {"pdftotext", "-q", "-bbox-layout", "-enc", "UTF-8"},
                   .views = {{page, PdfView::Parts::text, found.box}}};
  if (found.has_text_on_top) {
    task.views.push_back({page, PdfView::Parts::text_on_top, found.box});
  }
  return task;
}

PopplerTask plain_text_task(const PdfPage &found, int64_t page) {
  return {.arguments = {"pdftotext", "-q", "-enc", "UTF-8"},
          .views = {{page, PdfView::Parts::text, found.box}},
          .is_plain = true};
}

std::optional<std::string> parse_plain_text(const std::vector<uint8_t> &bytes) {
  constexpr std::array<char, 3> kRightToLeftEmbedding = {'\xE2', '\x80', '\xAB'};
  constexpr std::string_view kBreaks = "\n\f";
  std::string_view text(reinterpret_cast<const char *>(bytes.data()), bytes.size());
  if (text.find(kRightToLeftEmbedding.data(), 0, kRightToLeftEmbedding.size()) != text.npos) {
    return std::nullopt;
  }
  text.remove_prefix(std::min(text.find_first_not_of(kBreaks), text.size()));
  return text.empty() ? "" : printable(text.substr(0, text.find_last_not_of(kBreaks) + 1)) + '\n';
}

TextElement own_line(std::vector<OwnWord> words, int turns) {
  TextElement line;
  PdfRectangle area;
  line.children.reserve(words.size());
  for (Word &word : words) {
    area = around(area, word.area);
    line.text.append(line.children.empty() ? "" : " ").append(word.text);
    line.children.push_back({std::move(word.text), pixel_box(word.area), kExact});
  }
  line.box = pixel_box(area);
  line.shape = shape_of(area, turns);
  return line;
}

TextElement parse_own_text(std::vector<uint8_t> xml, double pixels_per_unit) {
  const std::string_view bytes(reinterpret_cast<const char *>(xml.data()), xml.size());
  const size_t start = std::min(bytes.find("<page "), bytes.size());
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer_inplace(
      xml.data() + start, xml.size() - start, pugi::parse_escapes, pugi::encoding_utf8);
  if (parsed.status == pugi::status_out_of_memory) {
    throw std::bad_alloc();
  }
  if (!parsed) {
    fail(GPUIMG_ERROR_FORMAT, "pdftotext's output cannot be read: ", parsed.description());
  }
  TextElement page;
  for (const pugi::xml_node &flow : document.child("page").children("flow")) {
    add_unless_empty(page, read_flow(flow, pixels_per_unit));
  }
  return page;
}

// Formulas and bullets give a few such codes on a sound page.
bool is_garbled(std::string_view text) {
  constexpr int64_t kOneIn = 4;
  int64_t characters = 0;
  int64_t meaningless = 0;
  while (!text.empty()) {
    const FirstCharacter first(text);
    const bool is_private = first.bytes > 2 && utf8proc_category(static_cast<utf8proc_int32_t>(first.code)) ==
                                                   UTF8PROC_CATEGORY_CO;
    characters += first.code > ' ' ? 1 : 0;
    meaningless += is_private || first.code == kReplacementCharacter ? 1 : 0;
    text.remove_prefix(first.bytes);
  }
  return kOneIn * meaningless > characters;
}

bool is_garbled(const TextElement &page) {
  std::string text;
  for_each_word(page, [&](const TextElement &word) { text += word.text; });
  return is_garbled(text);
}

}  // namespace gpuimg
