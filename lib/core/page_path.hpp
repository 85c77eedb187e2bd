#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>

namespace gpuimg {

// PAGE XML holds one page, so "book.page.xml" stands for "book.0001.page.xml" and so on. `page` counts from
// 0.
inline std::string path_of_page(const std::string &path, int64_t page) {
  constexpr size_t kDigits = 4;
  constexpr std::string_view kExtension = ".page.xml";
  const size_t stem =
      path.size() - (path.ends_with(kExtension) ? kExtension.size()
                                                : std::filesystem::path(path).extension().string().size());
  const std::string number = std::to_string(page + 1);
  return path.substr(0, stem)
      .append(1, '.')
      .append(kDigits - std::min(number.size(), kDigits), '0')
      .append(number)
      .append(path, stem);
}

}  // namespace gpuimg
