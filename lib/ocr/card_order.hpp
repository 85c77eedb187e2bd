#pragma once

#include <vector>

#include "ocr/recognition/page_text.hpp"

namespace gpuimg {

// A dashboard or a report sets large figures side by side, each with a small label above or below it. They
// are no rows of a table: this puts each label with its figure.
void pair_labels_with_figures(std::vector<ReadLine> &lines);

}  // namespace gpuimg
