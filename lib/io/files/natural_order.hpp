#pragma once

#include "core/header_text.hpp"

namespace gpuimg {

// Keys sort as people sort names: without regard to case, and "page9" before "page10".
inline std::string natural_key(const std::string &name) {
  std::string key;
  for (size_t i = 0; i < name.size();) {
    if (!is_digit(name[i])) {
      key += name[i++];
      continue;
    }
    const size_t end = std::min(name.find_first_not_of("0123456789", i), name.size());
    const size_t first = std::min(name.find_first_not_of('0', i), end);
    // The count of digits goes first, so that a longer number is a greater one.
    key.append(end - first, '1').append("0").append(name, first, end - first);
    i = end;
  }
  return lower_case(key);
}

}  // namespace gpuimg
