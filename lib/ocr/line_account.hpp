#pragma once

#include "ocr/layout/leftovers.hpp"
#include "ocr/recognition/page_text.hpp"

namespace gpuimg {

// Confidences.
constexpr double kSureShortLine = 85;
constexpr double kIllegible = 55;
constexpr int64_t kShortLine = 4;  // letters

// What of a line's first reading is worth a second attempt.
layout::Account account_of(const ReadLine &line, const PageAnalysis &page, bool is_poor_page);

}  // namespace gpuimg
