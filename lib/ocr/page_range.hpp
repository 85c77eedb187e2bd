#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace gpuimg {

// The pages (from 0, ascending, each once) that a text such as "1-5,8,11-" names among `count` pages.
std::vector<int64_t> select_pages(std::string_view ranges, int64_t count);

}  // namespace gpuimg
