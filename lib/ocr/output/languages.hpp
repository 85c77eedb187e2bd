// Tesseract's names of languages in the terms of other formats.
#pragma once

#include <string>

#include "core/text.hpp"

namespace gpuimg {

// "deu" for "deu+fra".
std::string first_language(const std::string &languages);

inline const std::string &language_of(const TextElement &word, const std::string &first) {
  return word.language.empty() ? first : word.language;
}

struct LanguageNames {
  std::string_view tag;   // by BCP 47: "de"
  std::string_view page;  // in PAGE XML: "German"
};

// Empty ones for a language that is not known.
LanguageNames names_of(std::string_view language);

}  // namespace gpuimg
