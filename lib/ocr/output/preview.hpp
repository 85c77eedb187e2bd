#pragma once

#include "core/page_layout.hpp"
#include "ocr/document.hpp"

namespace gpuimg {

// The page in grey, with its lines, reading order, doubtful words, unread text, roles and cells drawn on it.
Image draw_preview(const Scan &page, const TextElement &text, const PageOrigin &origin);

}  // namespace gpuimg
