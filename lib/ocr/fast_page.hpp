#pragma once

#include "ocr/fast_settings.hpp"
#include "ocr/page_work.hpp"

namespace gpuimg {

// A page for the fast engine: finds its lines, has them read, and tries again where that went badly.
std::unique_ptr<PageWork> make_fast_page(const PageTools &tools, const FastSettings &settings);

}  // namespace gpuimg
