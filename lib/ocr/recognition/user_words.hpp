#pragma once

#include <map>

#include "traineddata/language_file.hpp"

namespace gpuimg {

// The caller's words and patterns, as a tree of a language's characters whose root is node 0.
class UserWords {
 public:
  // A pattern is a word in which \c stands for a letter, \d for a digit, \n for either, \p for punctuation,
  // \a and \A for a small and a capital letter, and \\ for a backslash; \* repeats what is before it. An
  // entry that the language cannot spell is left out. `reversed` stores each entry from its end.
  UserWords(const std::vector<traineddata::Character> &characters, const std::vector<std::string> &words,
            const std::vector<std::string> &patterns, bool reversed);

  [[nodiscard]] bool empty() const { return edges_.empty(); }
  [[nodiscard]] bool can_end(int32_t node) const { return nodes_[node].can_end; }

  // Calls visit(node) for each node to which `character` leads.
  template <class Visit>
  void follow(int32_t node, int32_t character, const Visit &visit) const {
    if (nodes_[node].repeated && matches(*nodes_[node].repeated, character)) {
      visit(node);
    }
    // Classes are negative, and so come first.
    for (auto edge = edges_.lower_bound({node, INT32_MIN, false});
         edge != edges_.end() && edge->first.node == node && edge->first.symbol < 0; ++edge) {
      if (matches(edge->first.symbol, character)) {
        visit(edge->second);
      }
    }
    for (auto edge = edges_.lower_bound({node, character, false});
         edge != edges_.end() && edge->first.node == node && edge->first.symbol == character; ++edge) {
      visit(edge->second);
    }
  }

 private:
  // A symbol is a character's index, or minus the bits of some classes.
  struct Edge {
    int32_t node = 0;
    int32_t symbol = 0;
    bool repeats = false;

    auto operator<=>(const Edge &) const = default;
  };

  struct Node {
    std::optional<int32_t> repeated;  // a symbol
    bool can_end = false;
  };

  using Spellings = std::map<std::string_view, int32_t>;

  static std::vector<Edge> parse(std::string_view entry, bool is_pattern, const Spellings &spellings);
  void add(std::vector<Edge> edges, bool reversed);

  [[nodiscard]] bool matches(int32_t symbol, int32_t character) const {
    return symbol < 0 ? (-symbol & classes_[character]) != 0 : symbol == character;
  }

  std::vector<uint8_t> classes_;  // of each character
  std::vector<Node> nodes_{1};
  std::map<Edge, int32_t> edges_;
};

}  // namespace gpuimg
