// Makes a page fit a format that holds less than the page has.
#pragma once

#include "io/format.hpp"

namespace gpuimg {

struct Narrowed {
  Image image;
  std::vector<std::string> losses;  // in words for the user
};

bool fits(const View &page, const Capacity &capacity);

// `page` is packed. Refuses one that is neither grey nor RGB. NaN and `no_data` become black.
Narrowed narrow(const View &page, const Format &format, std::optional<double> no_data);

}  // namespace gpuimg
