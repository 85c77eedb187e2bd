// What a second reading of some ink is worth in itself.
#pragma once

#include "ocr/layout/leftovers.hpp"
#include "ocr/recognition/page_text.hpp"

namespace gpuimg {

// Confidences. The less there is of a line, the likelier a stain reads as it by chance.
constexpr double kSureLine = 72;
constexpr double kGuesswork = 40;  // such a line is given, but counts as unread

constexpr size_t kMarksOfAWord = 5;

// Such a line was cut out of a busy ground.
constexpr bool is_in_a_picture(layout::Lens lens) {
  return lens == layout::Lens::display || lens == layout::Lens::speckled;
}

// A line that was cut out of a picture may have run on into it, or have an emblem beside it.
void trim_doubtful_ends(ReadLine &line);

bool is_convincing(const LineReading &reading, const layout::Leftover &leftover);

// Even letters of another script give about a character each, and more sureness than texture or print from
// the back.
bool may_be_text(const ReadLine &line);

bool is_guesswork(const LineReading &reading);

}  // namespace gpuimg
