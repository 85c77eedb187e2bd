#pragma once

#include <functional>
#include <string>

#include "core/page_layout.hpp"
#include "core/pages.hpp"

namespace gpuimg {

// Refuses channels that are neither grey nor RGB; `name` is what the message calls the page.
void check_page_channels(const View &page, const std::string &name);

// Some programs write a fourth channel that is the same everywhere, and do not mark it as alpha. It is
// dropped.
Image read_grey_or_rgb(const PageSource &source, int64_t page);

// The page as engines take it: 8-bit grey or RGB, laid on white.
Image to_8_bit_on_white(Image page);

// With the black and white that engines see, and with its alpha.
Image to_16_bit(const View &page);

// A page as the fast engine takes it: its bits if it is bilevel, else 8-bit grey with all its ink dark on
// light. `see_colours` gets a page that is not bilevel before that, in 8-bit grey or RGB. One in RGB is then
// kept in `colours`.
Scan read_scan(const PageSource &source, int64_t page,
               const std::function<void(const View &)> &see_colours = nullptr, Image *colours = nullptr);

}  // namespace gpuimg
