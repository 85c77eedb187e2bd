// What an output does not keep of its input, in words for the user.
#pragma once

#include <algorithm>
#include <vector>

#include "core/error.hpp"

namespace gpuimg {

using Losses = std::vector<std::string>;

constexpr const char *kExifName = "the Exif data";
constexpr const char *kXmpName = "the XMP data";
constexpr const char *kIccName = "the ICC profile";
constexpr const char *kInksName = "the CMYK inks (they become RGB)";
constexpr const char *kPaletteName = "the palette (its colours take the place of its indices)";
constexpr const char *kHalfFloatsName = "the 16-bit floats (they become 32-bit)";

inline std::string few_bits_name(int bits) {
  return join("the ", bits, "-bit samples (they become ", bits < 8 ? 8 : 16, "-bit)");
}

// Each name once, and no empty one.
inline void add_loss(Losses &losses, const std::string &name) {
  if (!name.empty() && std::find(losses.begin(), losses.end(), name) == losses.end()) {
    losses.push_back(name);
  }
}

// "a, b and c", of the first few.
inline std::string list_text(std::vector<std::string> names) {
  constexpr size_t kMostNames = 12;
  if (const size_t count = names.size(); count > kMostNames) {
    names.resize(kMostNames);
    names.back() = join(count - kMostNames + 1, " more");
  }
  std::string text;
  for (const std::string &name : names) {
    text.append(text.empty() ? "" : &name == &names.back() ? " and " : ", ").append(name);
  }
  return text;
}

}  // namespace gpuimg
