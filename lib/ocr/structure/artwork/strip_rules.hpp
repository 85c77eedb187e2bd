#pragma once

#include "ocr/structure/artwork/artwork.hpp"
#include "ocr/structure/artwork/strip_means.hpp"
#include "ocr/structure/level_page.hpp"

namespace gpuimg::structure {

// The rules and the edges of shading that run along and across the page's lines, outside its words.
std::vector<Stroke> find_rules(const StripMeans &means, const LevelPage &page);

}  // namespace gpuimg::structure
