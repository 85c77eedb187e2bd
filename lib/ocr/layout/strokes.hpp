#pragma once

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// Makes one blob of the strokes of each Chinese, Japanese or Korean character of the main text. Thin strokes
// fall to pieces in a scan, and the pieces would form lines of their own.
std::vector<Blob> join_strokes(std::vector<Blob> blobs);

}  // namespace gpuimg::layout
