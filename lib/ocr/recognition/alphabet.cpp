#include "ocr/recognition/alphabet.hpp"

#include <algorithm>

#include "core/utf8.hpp"
#include "ocr/output/characters.hpp"

namespace gpuimg {
namespace {

constexpr int64_t kLabels = 65536;

// Tesseract's marks for the training of its legacy recogniser.
bool is_placeholder(const std::string &text) {
  return text == "Joined" || text.starts_with("|Broken|");
}

bool is_unspaced_script(std::string_view script) {
  return script == "Han" || script == "Hiragana" || script == "Katakana" || script == "Thai" ||
         script == "Lao";
}

std::string from_left_to_right(const std::string &text) {
  if (FirstCharacter(text).bytes == text.size()) {
    return text;
  }
  const std::u32string codes = decode_utf8(text);
  return runs_right_to_left(codes.front()) ? encode_utf8(std::u32string(codes.rbegin(), codes.rend())) : text;
}

}  // namespace

Alphabet::Alphabet(const traineddata::LanguageFile &file, const CharacterLists &lists, bool backwards)
    : white_(decode_utf8(lists.white.value_or(""))),
      black_(decode_utf8(lists.black.value_or(""))),
      unblack_(decode_utf8(lists.unblack.value_or(""))),
      first_labels_(file.network ? file.network->top.outputs : 0, kNone) {
  is_label_allowed_.resize(first_labels_.size());
  for (int32_t index = 0; index < std::ssize(file.characters); ++index) {
    const traineddata::Character &character = file.characters[index];
    texts_.push_back(backwards ? character.text : from_left_to_right(character.text));
    unspaced_.push_back(is_unspaced_script(character.script) ? 1 : 0);
    has_unspaced_ = has_unspaced_ || unspaced_.back() != 0;
    if (character.labels.empty() || character.labels[0] >= std::ssize(first_labels_) ||
        is_placeholder(character.text)) {
      continue;
    }
    add_spelling(
        backwards ? std::vector(character.labels.rbegin(), character.labels.rend()) : character.labels,
        index);
    if (index == kSpace || allows(character.text)) {
      for (const int label : character.labels) {
        is_label_allowed_.at(label) = 1;
      }
    }
  }
}

// Of characters that are spelt alike, the last wins, as in Tesseract, unless the lists rule it out.
void Alphabet::add_spelling(const std::vector<int> &labels, int32_t character) {
  int32_t at = kRoot;
  for (const int label : labels) {
    int32_t &next = at == kRoot ? first_labels_[label]
                                : later_labels_.try_emplace(at * kLabels + label, kNone).first->second;
    if (next == kNone) {
      next = static_cast<int32_t>(prefixes_.size());
      prefixes_.emplace_back();
    }
    prefixes_[at].can_go_on = true;
    prefixes_[at].may_follow.set(label % 256);
    at = next;
  }
  if (prefixes_[at].character == kNone || allows(texts_[character])) {
    prefixes_[at].character = character;
  }
}

bool Alphabet::is_dependent(int32_t character) const {
  const utf8proc_category_t kind =
      utf8proc_category(static_cast<utf8proc_int32_t>(FirstCharacter(texts_[character]).code));
  return kind >= UTF8PROC_CATEGORY_MN && kind <= UTF8PROC_CATEGORY_ME;
}

bool Alphabet::allows(std::string_view text) const {
  while (has_lists() && !text.empty()) {
    const FirstCharacter first(text);
    const auto is_in = [&](const std::u32string &list) {
      return list.find(first.code) != std::u32string::npos;
    };
    if ((is_in(black_) || (!white_.empty() && !is_in(white_))) && !is_in(unblack_)) {
      return false;
    }
    text.remove_prefix(first.bytes);
  }
  return true;
}

int32_t Alphabet::extend(int32_t prefix, int32_t label) const {
  if (prefix == kRoot) {
    return label < std::ssize(first_labels_) ? first_labels_[label] : kNone;
  }
  if (!prefixes_[prefix].may_follow[label % 256]) {
    return kNone;
  }
  const auto found = later_labels_.find(prefix * kLabels + label);
  return found == later_labels_.end() ? kNone : found->second;
}

}  // namespace gpuimg
