#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

namespace testing {

// The characters of UTF-8 text, each as its bytes, with every run of white space as one space.
inline std::u32string characters_of(const std::string &text) {
  std::u32string characters;
  for (const unsigned char byte : text) {
    if (byte >> 6 == 2 && !characters.empty()) {
      characters.back() = characters.back() << 8 | byte;
    } else if (byte > ' ' || (!characters.empty() && characters.back() != ' ')) {
      characters.push_back(std::max<char32_t>(byte, ' '));
    }
  }
  return characters.substr(0, characters.find_last_not_of(' ') + 1);
}

// The fewest characters to add, drop or change.
inline int count_errors(const std::u32string &truth, const std::u32string &text) {
  std::vector<int> costs(text.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char32_t wanted : truth) {
    int diagonal = costs[0]++;
    for (size_t i = 1; i < costs.size(); ++i) {
      const int changed = diagonal + (text[i - 1] == wanted ? 0 : 1);
      diagonal = costs[i];
      costs[i] = std::min({changed, costs[i] + 1, costs[i - 1] + 1});
    }
  }
  return costs.back();
}

inline int count_errors(const std::string &truth, const std::string &text) {
  return count_errors(characters_of(truth), characters_of(text));
}

}  // namespace testing
