#pragma once

#include "interface/lines.hpp"
#include "ocr/recognition/alphabet.hpp"
#include "ocr/recognition/lexicon.hpp"

namespace gpuimg {

// A .traineddata file as the fast engine uses it. Safe to use from many threads.
class Language {
 public:
  // Fails if the file is missing or damaged.
  Language(const std::string &folder, const std::string &name);
  Language(const Language &) = delete;
  Language &operator=(const Language &) = delete;

  // Why the fast engine cannot read this language; empty if it can, and only then does the rest exist.
  [[nodiscard]] const std::string &obstacle() const { return obstacle_; }
  [[nodiscard]] const std::shared_ptr<const Network> &network() const { return network_; }
  [[nodiscard]] const Alphabet &alphabet() const { return *alphabet_; }
  [[nodiscard]] const Lexicon &lexicon() const { return *lexicon_; }

 private:
  std::vector<char> bytes_;
  traineddata::LanguageFile file_;
  std::shared_ptr<const Network> network_;
  std::optional<Alphabet> alphabet_;
  std::optional<Lexicon> lexicon_;
  std::string obstacle_;
};

}  // namespace gpuimg
