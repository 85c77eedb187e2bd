// What the characters of a word or a line tell of its part on the page. Texts are UTF-8.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gpuimg::structure {

// How far a word's ink reaches. It is known only for Latin letters and digits.
struct Reach {
  bool is_known = false;
  bool rises = false;     // to a capital's height
  bool descends = false;  // below the baseline
};
Reach reach_of(std::string_view word);

int count_characters(std::string_view text);
int count_letters(std::string_view text);
bool has_small_letter(std::string_view text);
bool starts_with_small_letter(std::string_view text);
// Chinese and Japanese have no spaces between their words.
bool starts_unspaced(std::string_view text);
bool ends_unspaced(std::string_view text);
bool ends_sentence(std::string_view text);
// In a comma, a hyphen or such a word as "and".
bool ends_unfinished(std::string_view text);

// Such as 12, -3.5%, $1,200, (0.4)* or 12/05/2021.
bool is_number(std::string_view word);
bool is_year(std::string_view word);
// What stands for a number that is missing, such as a dash.
bool is_nil(std::string_view word);
bool is_currency_sign(std::string_view word);
// What the remains of a rule, or a wide space, are read as.
bool is_debris(std::string_view word);
// A row of dots or dashes.
bool is_leader(std::string_view word);
// In Arabic or Roman numerals, perhaps between dashes or brackets.
std::optional<int> page_number(std::string_view word);

enum class Marker { none, bullet, number, label };  // such as "•", "12." and "(a)"
Marker marker_of(std::string_view word);
// 2 for "3.1", and 0 for what is no section's number.
int section_depth(std::string_view word);
// As "Table 3:" or "Fig. 2" does, but not "Table 3 shows".
bool starts_caption(std::string_view text);
// As "Table 3" does.
bool names_table(std::string_view text);
// As "Source:" or "Notes:" does.
bool starts_note(std::string_view text);

// As "Total", "No." or "Order:" does, before a number.
bool names_value(std::string_view word);

// Such as "x = 1" or "size_of", and such as "f(x);" or "// note".
enum class CodeSign { none, some, statement };
CodeSign code_sign_of(std::string_view line);

// Appends the next line of a paragraph, and joins a word that was broken between the two.
void append_line(std::string &text, std::string_view line);

std::string lower_case_letters(std::string_view text);
std::string letters_and_digits(std::string_view text);  // in lower case too

}  // namespace gpuimg::structure
