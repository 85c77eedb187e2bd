#include "ocr/recognition/alphabet.hpp"

namespace gpuimg {
namespace {

constexpr int64_t kLabels = 65536;

// Tesseract's marks for the training of its legacy recogniser.
bool is_placeholder(const std::string &text) {
  return text == "Joined" || text.starts_with("|Broken|");
}

}  // namespace

// Of characters that are spelt alike, the last wins, as in Tesseract.
Alphabet::Alphabet(const traineddata::LanguageFile &file)
    : characters_(file.characters), first_labels_(file.network ? file.network->top.outputs : 0, kNone) {
  for (int32_t index = 0; index < std::ssize(characters_); ++index) {
    const traineddata::Character &character = characters_[index];
    const bool unspaced =
        character.script == "Han" || character.script == "Hiragana" || character.script == "Katakana";
    unspaced_.push_back(unspaced ? 1 : 0);
    has_unspaced_ = has_unspaced_ || unspaced;
    if (character.labels.empty() || character.labels[0] >= std::ssize(first_labels_) ||
        is_placeholder(character.text)) {
      continue;
    }
    int32_t at = kRoot;
    for (const int label : character.labels) {
      int32_t &next = at == kRoot ? first_labels_[label]
                                  : later_labels_.try_emplace(at * kLabels + label, kNone).first->second;
      if (next == kNone) {
        next = static_cast<int32_t>(prefixes_.size());
        prefixes_.emplace_back();
      }
      prefixes_[at].can_go_on = true;
      at = next;
    }
    prefixes_[at].character = index;
  }
}

int32_t Alphabet::extend(int32_t prefix, int32_t label) const {
  if (prefix == kRoot) {
    return label < std::ssize(first_labels_) ? first_labels_[label] : kNone;
  }
  const auto found = later_labels_.find(prefix * kLabels + label);
  return found == later_labels_.end() ? kNone : found->second;
}

}  // namespace gpuimg
