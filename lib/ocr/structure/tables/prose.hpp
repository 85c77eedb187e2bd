#pragma once

#include "ocr/structure/tables/phrases.hpp"

namespace gpuimg::structure {

// Sets `is_prose` on running text, and on the headings and short lines amid it.
void mark_prose(const LevelPage &page, std::vector<Phrase> &phrases);

}  // namespace gpuimg::structure
