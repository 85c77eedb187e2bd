#pragma once

#include "ocr/structure/tables/phrases.hpp"

namespace gpuimg::structure {

// Sets `is_prose` on running text.
void mark_prose(const LevelPage &page, std::vector<Phrase> &phrases);

}  // namespace gpuimg::structure
