#include "ocr/recognition/user_words.hpp"

#include <algorithm>

#include "core/utf8.hpp"

namespace gpuimg {
namespace {

constexpr uint8_t kSmall = 1;
constexpr uint8_t kCapital = 2;
constexpr uint8_t kCaseless = 4;
constexpr uint8_t kDigit = 8;
constexpr uint8_t kPunctuation = 16;
constexpr uint8_t kLetter = kSmall | kCapital | kCaseless;

constexpr size_t kLongestCharacter = 30;  // bytes

uint8_t class_of(std::string_view text) {
  const utf8proc_category_t kind =
      utf8proc_category(static_cast<utf8proc_int32_t>(FirstCharacter(text).code));
  return kind == UTF8PROC_CATEGORY_LL                                   ? kSmall
         : kind == UTF8PROC_CATEGORY_LU                                 ? kCapital
         : kind >= UTF8PROC_CATEGORY_LT && kind <= UTF8PROC_CATEGORY_ME ? kCaseless
         : kind == UTF8PROC_CATEGORY_ND                                 ? kDigit
         : kind >= UTF8PROC_CATEGORY_PC && kind <= UTF8PROC_CATEGORY_PO ? kPunctuation
                                                                        : 0;
}

// 0 if the letter after the backslash names none.
int32_t classes_named(char letter) {
  constexpr std::string_view kNames = "cdnpaA";
  constexpr std::array<int32_t, 6> kClasses{kLetter,      kDigit, kLetter | kDigit,
                                            kPunctuation, kSmall, kCapital};
  const size_t at = kNames.find(letter);
  return at == std::string_view::npos ? 0 : kClasses.at(at);
}

}  // namespace

UserWords::UserWords(const std::vector<traineddata::Character> &characters,
                     const std::vector<std::string> &words, const std::vector<std::string> &patterns,
                     bool reversed) {
  if (words.empty() && patterns.empty()) {
    return;
  }
  Spellings spellings;
  for (const traineddata::Character &character : characters) {
    spellings[character.text] = static_cast<int32_t>(classes_.size());
    classes_.push_back(class_of(character.text));
  }
  for (const std::string &word : words) {
    add(parse(word, false, spellings), reversed);
  }
  for (const std::string &pattern : patterns) {
    add(parse(pattern, true, spellings), reversed);
  }
}

// Gives nothing if the language lacks one of the characters.
std::vector<UserWords::Edge> UserWords::parse(std::string_view entry, bool is_pattern,
                                              const Spellings &spellings) {
  std::vector<Edge> edges;
  while (!entry.empty()) {
    const char escaped = is_pattern && entry.size() > 1 && entry[0] == '\\' ? entry[1] : '\0';
    if (escaped == '*' && !edges.empty()) {
      edges.back().repeats = true;
      entry.remove_prefix(2);
    } else if (const int32_t classes = classes_named(escaped); classes != 0) {
      edges.push_back({.symbol = -classes});
      entry.remove_prefix(2);
    } else {
      entry.remove_prefix(escaped == '\\' ? 1 : 0);
      // The network spells a ligature as its letters, so the shortest character that fits is taken.
      size_t bytes = 1;
      for (; !spellings.contains(entry.substr(0, bytes)); ++bytes) {
        if (bytes >= std::min(entry.size(), kLongestCharacter)) {
          return {};
        }
      }
      edges.push_back({.symbol = spellings.at(entry.substr(0, bytes))});
      entry.remove_prefix(bytes);
    }
  }
  return edges;
}

void UserWords::add(std::vector<Edge> edges, bool reversed) {
  if (reversed) {
    std::reverse(edges.begin(), edges.end());
  }
  int32_t node = 0;
  for (Edge &edge : edges) {
    edge.node = node;
    const auto [found, is_new] = edges_.try_emplace(edge, static_cast<int32_t>(nodes_.size()));
    if (is_new) {
      nodes_.push_back({edge.repeats ? std::optional(edge.symbol) : std::nullopt});
    }
    node = found->second;
  }
  nodes_[node].can_end = node != 0;
}

}  // namespace gpuimg
