#pragma once

#include <string>

#include "core/image.hpp"

namespace gpuimg {

// Refuses channels that are neither grey nor RGB; `name` is what the message calls the page.
void check_page_channels(const View &page, const std::string &name);

// The page as engines take it: 8-bit grey or RGB, laid on white.
Image to_8_bit_on_white(Image page);

}  // namespace gpuimg
