#pragma once

#include <string>

#include "ocr/layout/rows.hpp"

namespace gpuimg::layout {

// Why another analysis should be asked too, or nothing.
std::string doubt_about(const std::vector<Row> &rows);

}  // namespace gpuimg::layout
