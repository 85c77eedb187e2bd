#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace gpuimg {

// How many letters must be added, dropped, changed or swapped with the next.
inline size_t typing_errors(std::string_view typed, std::string_view word) {
  std::vector<std::vector<size_t>> errors(typed.size() + 1, std::vector<size_t>(word.size() + 1));
  for (size_t i = 0; i <= typed.size(); ++i) {
    for (size_t j = 0; j <= word.size(); ++j) {
      size_t &least = errors[i][j];
      least = i == 0 || j == 0 ? i + j
                               : std::min({errors[i - 1][j] + 1, errors[i][j - 1] + 1,
                                           errors[i - 1][j - 1] + (typed[i - 1] == word[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && typed[i - 1] == word[j - 2] && typed[i - 2] == word[j - 1]) {
        least = std::min(least, errors[i - 2][j - 2] + 1);
      }
    }
  }
  return errors.back().back();
}

// The word that was probably meant; empty if none is close. Either may be the start of the other.
inline std::string nearest_word(std::string_view typed, const std::vector<std::string> &words) {
  constexpr size_t kShortestStart = 5;
  std::string nearest;
  size_t fewest = std::min<size_t>(typed.size() / 3, 2) + 1;
  for (const std::string &word : words) {
    const size_t shared = std::min(typed.size(), word.size());
    const bool starts_alike = shared >= kShortestStart && word.starts_with(typed.substr(0, shared));
    if (const size_t errors = starts_alike ? 1 : typing_errors(typed, word); errors < fewest) {
      fewest = errors;
      nearest = word;
    }
  }
  return nearest;
}

}  // namespace gpuimg
