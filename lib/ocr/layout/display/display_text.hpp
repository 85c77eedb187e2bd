// Headings and captions need not be level, dark or on a plain ground. Where a page has edges that no line
// accounts for, it is cut at several levels of lightness and colour, and each cut is searched for rows of
// letters.
#pragma once

#include <vector>

#include "ocr/layout/leftovers.hpp"

namespace gpuimg::layout {

// `original` is the page as it was given, in RGB if it has colours. The lines come from the top down.
std::vector<Leftover> find_display_text(const Scan &original, const PageAnalysis &page,
                                        const std::vector<Account> &accounts, const Writing &writing);

}  // namespace gpuimg::layout
