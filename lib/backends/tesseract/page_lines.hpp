#pragma once

#include <tesseract/pageiterator.h>

#include "backends/tesseract/variables.hpp"
#include "core/page_layout.hpp"

namespace gpuimg::tess {

Box box_at(const tesseract::PageIterator &place, tesseract::PageIteratorLevel level);
// Of a line or a word.
LineShape shape_at(const tesseract::PageIterator &place, tesseract::PageIteratorLevel level);

// The strips that Tesseract would give to its network, on the image that `api` has.
PageLayout analyse_layout(Api &api);

}  // namespace gpuimg::tess
