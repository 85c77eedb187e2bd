#pragma once

#include "interface/lines.hpp"
#include "ocr/layout/writing.hpp"
#include "ocr/recognition/alphabet.hpp"
#include "ocr/recognition/lexicon.hpp"

namespace gpuimg {

// What the caller's options and variables change in a language.
struct LanguageOptions {
  CharacterLists lists;
  Lexicon::Sources words;
  bool stock_model = false;  // the file's own network, even if there is a tuned one

  bool operator==(const LanguageOptions &) const = default;
};

// A .traineddata file, read and checked. Languages with different options share it.
class LanguageSource {
 public:
  // Fails if the file is missing or damaged.
  LanguageSource(const std::string &folder, const std::string &name);
  LanguageSource(const LanguageSource &) = delete;
  LanguageSource &operator=(const LanguageSource &) = delete;

  [[nodiscard]] const std::string &name() const { return name_; }
  [[nodiscard]] const traineddata::LanguageFile &file() const { return file_; }
  [[nodiscard]] std::string_view script() const { return script_; }
  // The languages that the file asks to have loaded with it, joined by '+'.
  [[nodiscard]] const std::string &companions() const { return companions_; }

 private:
  std::string name_;
  std::vector<char> bytes_;
  traineddata::LanguageFile file_;
  std::string_view script_;
  std::string companions_;
};

// The name of a language's model for columns is its own with this ending.
constexpr std::string_view kVerticalEnding = "_vert";

// A language as the fast engine uses it. Safe to use from many threads.
class Language {
 public:
  Language(std::shared_ptr<const LanguageSource> source, const LanguageOptions &options);
  Language(const Language &) = delete;
  Language &operator=(const Language &) = delete;

  [[nodiscard]] const std::string &name() const { return source_->name(); }
  // Why the fast engine cannot read this language; empty if it can, and only then does the rest exist.
  [[nodiscard]] const std::string &obstacle() const { return obstacle_; }
  [[nodiscard]] const Writing &writing() const { return writing_; }
  [[nodiscard]] const std::shared_ptr<const Network> &network() const { return network_; }
  // The file that the network is from, if it is a tuned one; else empty.
  [[nodiscard]] const std::string &tuned_network() const { return tuned_network_; }
  [[nodiscard]] std::string_view script() const { return source_->script(); }
  // That network reads Latin well too, and gains far more over its stock one than the other tuned ones do.
  [[nodiscard]] bool is_tuned_chinese() const { return script() == "Han" && !tuned_network_.empty(); }
  [[nodiscard]] const Alphabet &alphabet() const { return *alphabet_; }
  [[nodiscard]] const Lexicon &lexicon() const { return *lexicon_; }

 private:
  std::shared_ptr<const LanguageSource> source_;
  std::string tuned_network_;
  Writing writing_;
  std::shared_ptr<const Network> network_;
  std::optional<Alphabet> alphabet_;
  std::optional<Lexicon> lexicon_;
  std::string obstacle_;
};

}  // namespace gpuimg
