// A network that lacks a letter has no word to go by where that letter stands alone. It reads a similar one,
// or passes over it, and is as sure as ever of the words beside it.
#pragma once

#include <vector>

#include "ocr/recognition/page_text.hpp"

namespace gpuimg {

// The middles of the words of ink in which the reading shows no character.
std::vector<double> unread_ink(const ReadLine &line);

// With a costly word for each of those, which another reading may replace.
ReadLine with_stand_ins(ReadLine line);
bool is_stand_in(const Word &word);

// Whether two readings of a word, in two alphabets, are of one letter that only one of them has.
bool is_lone_foreign_letter(const Word &a, const Word &b);

// In nats. A letter pays more if its ink is not as high or as deep as it should be.
double cost_of_lone_word(const ReadLine &line, size_t index);

}  // namespace gpuimg
