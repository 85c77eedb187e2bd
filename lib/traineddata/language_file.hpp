// Tesseract's .traineddata format. docs/internals/recognition.md describes it.
#pragma once

#include <optional>
#include <string>

#include "traineddata/layers.hpp"

namespace gpuimg::traineddata {

struct Character {
  std::string text;
  std::string script;
  bool is_digit = false;
  std::vector<int> labels;  // that spell it; without a recoder, its own index
};

// A graph of words. A node is a run of edges, and is known by the index of the first; the root is 0.
class Dictionary {
 public:
  struct Edge {
    int64_t letter = 0;
    int64_t next = 0;  // 0 if nothing can follow
    bool ends_node = false;
    bool ends_word = false;
  };

  Dictionary() = default;
  // Fails unless every edge stays within the graph and the alphabet.
  Dictionary(Cursor cursor, int64_t characters);

  [[nodiscard]] bool empty() const { return edges_.empty(); }

  // From its low bits up, an edge holds a letter, three flags and the next node.
  [[nodiscard]] Edge edge(int64_t index) const {
    const auto bits = little_endian<uint64_t>(edges_.data() + index * sizeof(uint64_t));
    const uint64_t flags = bits >> letter_bits_;
    return {static_cast<int64_t>(bits ^ (flags << letter_bits_)), static_cast<int64_t>(flags >> 3),
            (flags & 1) != 0, (flags & 4) != 0};
  }

 private:
  std::string_view edges_;
  int letter_bits_ = 0;
};

// What a file holds for the LSTM recogniser. It refers to the file's bytes.
struct LanguageFile {
  std::optional<StoredNetwork> network;  // none in a file for the legacy recogniser alone
  std::string_view description;          // of the network, such as [1,36,0,1Ct3,3,16...]
  std::string_view settings;             // lines of a variable's name and value
  // The bytes of the network, the characters and the recoder, which together tell one model from another.
  std::vector<std::span<const char>> recogniser_parts;
  int blank = 0;
  std::vector<Character> characters;  // the first is the space
  Dictionary punctuation;             // letter 0 stands for a word or a number
  Dictionary words;
  Dictionary numbers;  // letter 0 stands for a digit
};

// Checks every length and index, since Tesseract aborts on a bad one. `path` is for the message.
LanguageFile parse_language_file(std::span<const char> file, const std::string &path);

}  // namespace gpuimg::traineddata
