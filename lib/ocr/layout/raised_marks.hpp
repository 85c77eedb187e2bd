#pragma once

#include "core/page_layout.hpp"

namespace gpuimg::layout {

// The small, raised digits that end words of the line, each group as a line of its own. The networks read
// them as quotes where they stand.
std::vector<TextLine> find_raised_marks(const TextLine &line);

}  // namespace gpuimg::layout
