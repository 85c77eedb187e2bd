#pragma once

#include "ocr/recognition/page_text.hpp"

namespace gpuimg {

// Whether another language might read some word of the line better.
bool is_doubtful(const ReadLine &line);

// Gives `line` those words of `other` that were read better. Both are readings of one place, in two
// languages.
void take_better_words(const ReadLine &other, ReadLine &line);

}  // namespace gpuimg
