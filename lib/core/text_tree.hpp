// What an element takes from its children.
#pragma once

#include "core/text.hpp"

namespace gpuimg {

// Appends the children's texts to the element's.
void join_children(TextElement &element, const char *separator);

// Gives every element above a word the mean of its words' confidences. Returns the number of words.
double average_confidences(TextElement &element);

}  // namespace gpuimg
