#include "ocr/structure/wording.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/utf8.hpp"

namespace gpuimg::structure {
namespace {

utf8proc_category_t category_of(char32_t code) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(code));
}

bool is_digit(char32_t code) {
  return code < 0x80 ? code >= '0' && code <= '9' : category_of(code) == UTF8PROC_CATEGORY_ND;
}

bool is_small(char32_t code) {
  return code < 0x80 ? code >= 'a' && code <= 'z' : category_of(code) == UTF8PROC_CATEGORY_LL;
}

bool is_letter(char32_t code) {
  if (code < 0x80) {
    return is_small(code | 0x20);
  }
  const utf8proc_category_t category = category_of(code);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

bool is_unspaced(char32_t code) {
  return (code >= 0x2E80 && code <= 0x9FFF) || (code >= 0xF900 && code <= 0xFAFF) ||
         (code >= 0xFF00 && code <= 0xFF9F) || (code >= 0x20000 && code <= 0x3FFFF);
}

bool is_among(char32_t code, std::u32string_view codes) {
  return codes.find(code) != codes.npos;
}

// These give 0 for an empty text.
char32_t take_first(std::string_view &text) {
  if (text.empty()) {
    return 0;
  }
  if (const auto byte = static_cast<unsigned char>(text[0]); byte < 0x80) {
    text.remove_prefix(1);
    return byte;
  }
  const FirstCharacter first(text);
  text.remove_prefix(first.bytes);
  return first.code;
}

char32_t take_last(std::string_view &text) {
  size_t start = text.empty() ? 0 : text.size() - 1;
  while (start > 0 && (text[start] & 0xC0) == 0x80) {
    --start;
  }
  std::string_view last = text.substr(start);
  text = text.substr(0, start);
  return take_first(last);
}

template <class Test>
int count_of(std::string_view text, const Test &test) {
  int count = 0;
  while (!text.empty()) {
    count += test(take_first(text)) ? 1 : 0;
  }
  return count;
}

bool has_only(std::string_view text, std::u32string_view codes) {
  while (!text.empty()) {
    if (!is_among(take_first(text), codes)) {
      return false;
    }
  }
  return true;
}

std::string_view take_word(std::string_view &text) {
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(std::min(word.size() + 1, text.size()));
  return word;
}

// `words` has a space on either side of each.
bool is_listed(std::string_view word, std::string_view words) {
  return !word.empty() && words.find(std::string(1, ' ').append(word).append(1, ' ')) != words.npos;
}

std::optional<int> arabic_value(std::string_view word, size_t most_digits) {
  if (word.empty() || word.size() > most_digits || !has_only(word, U"0123456789")) {
    return std::nullopt;
  }
  int value = 0;
  for (const char digit : word) {
    value = 10 * value + digit - '0';
  }
  return value;
}

// Up to 89, since "mix" and "CD" are words.
std::optional<int> roman_value(std::string_view word) {
  constexpr std::array<std::string_view, 10> kUnits = {"",  "i",  "ii",  "iii",  "iv",
                                                       "v", "vi", "vii", "viii", "ix"};
  constexpr std::array<std::string_view, 9> kTens = {"", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx"};
  if (word.empty() || !(has_only(word, U"ivxl") || has_only(word, U"IVXL"))) {
    return std::nullopt;
  }
  const std::string small = lower_case_letters(word);
  for (size_t tens = 0; tens < kTens.size(); ++tens) {
    if (small.starts_with(kTens.at(tens))) {
      const auto units = std::find(kUnits.begin(), kUnits.end(), small.substr(kTens.at(tens).size()));
      if (units != kUnits.end()) {
        return static_cast<int>(10 * tens + (units - kUnits.begin()));
      }
    }
  }
  return std::nullopt;
}

template <class Test>
std::string in_lower_case(std::string_view text, const Test &keeps) {
  std::u32string kept;
  while (!text.empty()) {
    if (const char32_t code = take_first(text); keeps(code)) {
      kept += static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(code)));
    }
  }
  return encode_utf8(kept);
}

}  // namespace

Reach reach_of(std::string_view word) {
  enum : uint8_t { kLatin = 1, kRises = 2, kDescends = 4, kOther = 8 };
  static constexpr auto kShapes = [] {
    std::array<uint8_t, 256> shapes{};
    const auto mark = [&](std::string_view characters, uint8_t shape) {
      for (const char character : characters) {
        shapes.at(character) |= shape;
      }
    };
    mark("acegjmnopqrstuvwxyz", kLatin);
    mark("bdfhiklABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", kLatin | kRises);
    mark("gjpqyQ()[],;", kDescends);
    std::fill(shapes.begin() + 0x80, shapes.end(), kOther);
    return shapes;
  }();
  int shape = 0;
  for (const char byte : word) {
    shape |= kShapes[static_cast<uint8_t>(byte)];
  }
  return {(shape & (kLatin | kOther)) == kLatin, (shape & kRises) != 0, (shape & kDescends) != 0};
}

int count_characters(std::string_view text) {
  return count_of(text, [](char32_t) { return true; });
}

int count_letters(std::string_view text) {
  return count_of(text, is_letter);
}

bool has_small_letter(std::string_view text) {
  while (!text.empty()) {
    if (is_small(take_first(text))) {
      return true;
    }
  }
  return false;
}

bool starts_with_small_letter(std::string_view text) {
  return is_small(take_first(text));
}

bool starts_unspaced(std::string_view text) {
  return is_unspaced(take_first(text));
}

bool ends_unspaced(std::string_view text) {
  return is_unspaced(take_last(text));
}

bool ends_sentence(std::string_view text) {
  // Not a footnote's number after it, but "3.5" ends none.
  const size_t digits = text.find_last_not_of("0123456789");
  if (digits != text.npos && digits > 1 && text.size() - digits <= 3 && is_small(text[digits - 1])) {
    text = text.substr(0, digits + 1);
  }
  char32_t last = take_last(text);
  while (is_among(last, U"\"'”’»)]」")) {
    last = take_last(text);
  }
  return is_among(last, U".!?。！？।؟");
}

bool ends_unfinished(std::string_view text) {
  const std::string_view word = text.substr(text.rfind(' ') + 1);
  const char32_t last = take_last(text);
  const bool is_open = std::count(text.begin(), text.end(), '(') >
                       std::count(text.begin(), text.end(), ')') + (last == ')' ? 1 : 0);
  return is_open || (is_among(last, U",;-‐/&、，") && !text.empty()) ||
         is_listed(word, " and or of the for to in on with by from at per than de des du et und der von ");
}

bool is_number(std::string_view word) {
  constexpr int kMostLetters = 2;  // of a unit or a footnote
  if (word.size() > 1 && is_letter(word[0]) && is_letter(word[1])) {
    return false;
  }
  const int digits = count_of(word, is_digit);
  const int letters = count_letters(word);
  return digits > 0 && letters <= std::min(digits, kMostLetters) &&
         (!is_letter(take_first(word)) || digits > 2 * letters);
}

bool is_year(std::string_view word) {
  const int value = arabic_value(word.substr(0, 4), 4).value_or(0);
  return value >= 1800 && value < 2100 && (word.size() == 4 || !is_among(word[4], U"0123456789.,"));
}

bool is_nil(std::string_view word) {
  return !word.empty() && (has_only(word, U"-–—−.…*†‡#") || is_listed(word, " NA N/A n/a n.a. na ND NS "));
}

bool is_currency_sign(std::string_view word) {
  return category_of(take_first(word)) == UTF8PROC_CATEGORY_SC && word.empty();
}

bool is_debris(std::string_view word) {
  return has_only(word, U"_=«|~—") && word != "—";
}

bool is_leader(std::string_view word) {
  return (word.size() > 3 && has_only(word, U".…·")) || (word.size() > 6 && has_only(word, U"-_="));
}

std::optional<int> page_number(std::string_view word) {
  constexpr std::u32string_view kAround = U"-–—[](). ";
  for (std::string_view rest = word; is_among(take_first(rest), kAround);) {
    word = rest;
  }
  for (std::string_view rest = word; is_among(take_last(rest), kAround);) {
    word = rest;
  }
  const std::optional<int> value = arabic_value(word, 5);
  return value ? value : roman_value(word);
}

Marker marker_of(std::string_view word) {
  std::string_view rest = word;
  const char32_t first = take_first(rest);
  if (rest.empty()) {
    const bool is_symbol = first >= 0xE000 && first < 0xF900;  // as Symbol and Wingdings give their bullets
    return is_symbol || is_among(first, U"•◦▪▫■□●○◆◇❖►▶➢➤‣⁃∙·✓✔-–*") ? Marker::bullet : Marker::none;
  }
  const bool is_bracketed = first == '(' && word.ends_with(')');
  if (!word.ends_with('.') && !word.ends_with(')')) {
    return Marker::none;
  }
  const std::string_view name = word.substr(is_bracketed ? 1 : 0, word.size() - (is_bracketed ? 2 : 1));
  if (arabic_value(name, is_bracketed ? 2 : 3)) {
    return is_bracketed ? Marker::label : Marker::number;
  }
  // A capital with a full stop is as often an initial.
  const bool is_label = (name.size() == 1 && is_letter(name[0])) || roman_value(name);
  return is_label && (word.ends_with(')') || is_small(name[0])) ? Marker::label : Marker::none;
}

int section_depth(std::string_view word) {
  word.remove_suffix(word.ends_with('.') ? 1 : 0);
  for (int depth = 1;; ++depth) {
    const size_t dot = word.find('.');
    if (!arabic_value(word.substr(0, dot), 2)) {
      return 0;
    }
    if (dot == word.npos) {
      return depth;
    }
    word.remove_prefix(dot + 1);
  }
}

bool starts_caption(std::string_view text) {
  constexpr size_t kLongestName = 16;
  if (std::string_view rest = text; is_among(take_first(rest), U"表图圖図")) {
    rest.remove_prefix(rest.starts_with(' ') ? 1 : 0);
    return is_digit(take_first(rest));
  }
  const std::string_view name = take_word(text);
  const std::string_view number = take_word(text);
  if (name.size() > kLongestName || name.starts_with(lower_case_letters(name)) || number.empty()) {
    return false;
  }
  const bool is_set_off = is_among(number.back(), U".:");
  const std::string_view bare = number.substr(0, number.size() - (is_set_off ? 1 : 0));
  return (count_of(number, is_digit) > 0 || has_only(bare, U"IVXLl|") || bare.size() == 1) &&
         number.back() != ',' && (is_set_off || !starts_with_small_letter(text)) &&
         is_listed(lower_case_letters(name),
                   " table tab figure fig exhibit chart plate map scheme listing tabelle abbildung abb "
                   "tableau tabla "
                   "tabella tabela figura таблица рис рисунок ");
}

bool names_table(std::string_view text) {
  return text.starts_with("表") || text.starts_with("Tab") || text.starts_with("TAB") ||
         text.starts_with("Табл");
}

bool starts_note(std::string_view text) {
  const std::string_view word = take_word(text);
  return (word.ends_with(':') || word.ends_with('.')) &&
         is_listed(lower_case_letters(word), " source sources note notes abbreviations quelle fuente ");
}

bool names_value(std::string_view word) {
  const std::string name = lower_case_letters(word);
  return word.ends_with(':') || word.ends_with("：") || word.ends_with('#')
             ? !is_listed(name, " page seite ")
             : is_currency_sign(word) ||
                   is_listed(name, " no nr number total subtotal sum due balance amount summe betrag ");
}

CodeSign code_sign_of(std::string_view line) {
  constexpr std::array kOpenings = {"#include", "#define", "#!", "# ", "## ", "//", "/*",
                                    "$ ",       ">>> ",    "</", "<!", "<?",  "}"};
  constexpr std::array kEndings = {"{", " }", ");", "];", "};", "*/", " \\", "/>", "\">", "-->"};
  constexpr std::array kOperators = {" = ", "==", "!=", ":=", "+=",  "<-",
                                     "->",  "::", "&&", "()", "=\"", "</"};
  const auto is_name_at = [&](size_t at) {
    return at < line.size() && (line[at] & 0x80) == 0 && is_letter(line[at]);
  };
  bool has_sign = std::any_of(kOperators.begin(), kOperators.end(),
                              [&](const char *sign) { return line.find(sign) != line.npos; });
  for (size_t i = 2; i < line.size() && !has_sign; ++i) {
    // As in "size_of" and "print(x", but not in "item(s)".
    has_sign = (line[i] == '_' ? is_name_at(i + 1) : line[i] == '(' && !line.substr(i).starts_with("(s)")) &&
               is_name_at(i - 1) && is_name_at(i - 2);
  }
  const auto opens = [&](const char *sign) { return line.starts_with(sign); };
  const auto ends = [&](const char *sign) { return line.ends_with(sign) && (has_sign || *sign != ')'); };
  if (std::any_of(kOpenings.begin(), kOpenings.end(), opens) ||
      std::any_of(kEndings.begin(), kEndings.end(), ends) || (line.starts_with('<') && line.ends_with('>')) ||
      (line.ends_with(" ;") && line.find_first_of("+=[(") != line.npos) ||
      (has_sign && (line.ends_with(';') || line.ends_with("):")))) {
    return CodeSign::statement;
  }
  return has_sign ? CodeSign::some : CodeSign::none;
}

void append_line(std::string &text, std::string_view line) {
  std::string_view stem = text;
  const char32_t last = take_last(stem);
  std::string_view shorter = stem;
  const char32_t before = take_last(shorter);
  const std::string_view word = stem.substr(stem.rfind(' ') + 1);
  const std::string_view next = line.substr(0, line.find(' '));
  if (word.find("://") != word.npos || word.ends_with(":/") || word.starts_with("www.")) {
    const bool is_path = next.find_first_of("./", 1) < next.size() - 1;
    text += last == '-' || (is_among(last, U"/._") && is_path) ? "" : " ";
  } else if (is_among(last, U"-‐\u00AD¬⸗") && (is_letter(before) || is_digit(before))) {
    // "state-of-the-" and "anti-" before "Nazi" keep their hyphens. "pre-" before "and" keeps its space too.
    const bool are_capitals = !has_small_letter(word) && !has_small_letter(next) && count_letters(next) > 0;
    if (is_listed(next, " and or und oder ") && last == '-') {
      text += ' ';
    } else if (last == U'\u00AD' || (is_letter(before) && (starts_with_small_letter(next) || are_capitals) &&
                                     word.find('-') == word.npos)) {
      text.resize(stem.size());
    }
  } else if (!text.empty() && !(is_unspaced(last) && starts_unspaced(line)) &&
             !(last == U'—' && before != ' ')) {
    text += ' ';
  }
  text += line;
}

std::string lower_case_letters(std::string_view text) {
  return in_lower_case(text, is_letter);
}

std::string letters_and_digits(std::string_view text) {
  return in_lower_case(text, [](char32_t code) { return is_letter(code) || is_digit(code); });
}

}  // namespace gpuimg::structure
