#pragma once

#include <string>
#include <vector>

namespace gpuimg {

// A word of a line, with its characters as they stand from left to right.
struct SeenWord {
  std::string text;
  int64_t spaces_before = 0;
  // Networks for right-to-left scripts name a bracket by its meaning, and the others by its shape.
  bool has_brackets_by_shape = true;
};

struct OrderedWord {
  std::string text;
  int64_t spaces_before = 0;
  size_t source = 0;  // the seen word that holds its first letter
};

// The words of a line as they are read and stored. A mark may move to another word: in Arabic, the comma
// after an English phrase stands before its first word.
std::vector<OrderedWord> in_logical_order(const std::vector<SeenWord> &line, bool is_right_to_left);

}  // namespace gpuimg
