#include "core/text_tree.hpp"

namespace gpuimg {

void join_children(TextElement &element, const char *separator) {
  for (const TextElement &child : element.children) {
    element.text.append(&child == element.children.data() ? "" : separator).append(child.text);
  }
}

double average_confidences(TextElement &element) {
  if (element.children.empty()) {
    return 1;
  }
  double words = 0;
  double sum = 0;
  for (TextElement &child : element.children) {
    const double count = average_confidences(child);
    words += count;
    sum += count * child.confidence;
  }
  element.confidence = sum / words;
  return words;
}

}  // namespace gpuimg
