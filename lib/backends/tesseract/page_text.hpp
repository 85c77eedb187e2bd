#pragma once

#include "backends/tesseract/variables.hpp"
#include "core/text.hpp"

namespace gpuimg::tess {

// What `api` has just recognised. The page's box is left to the caller.
TextElement collect_page(Api &api);

}  // namespace gpuimg::tess
