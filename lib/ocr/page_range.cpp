#include "ocr/page_range.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/error.hpp"

namespace gpuimg {
namespace {

int64_t parse_page(std::string_view text, std::string_view ranges, int64_t count) {
  int64_t page = 0;
  const char *last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, page);
  check_argument(error == std::errc() && end == last && page >= 1, "pages is '", ranges, "', where '", text,
                 "' is no page number; count from 1, as in 1-5,8,11-");
  check_argument(page <= count, "pages is '", ranges, "', but the last page is ", count);
  return page;
}

// The first and the last page, from 1.
std::pair<int64_t, int64_t> parse_range(std::string_view text, std::string_view ranges, int64_t count) {
  const size_t dash = text.find('-');
  const int64_t first = parse_page(text.substr(0, dash), ranges, count);
  if (dash == std::string_view::npos) {
    return {first, first};
  }
  const int64_t last = dash + 1 == text.size() ? count : parse_page(text.substr(dash + 1), ranges, count);
  check_argument(first <= last, "pages is '", ranges, "', where ", text,
                 " runs backwards; put the lower page first");
  return {first, last};
}

}  // namespace

std::vector<int64_t> select_pages(std::string_view ranges, int64_t count) {
  std::vector<std::pair<int64_t, int64_t>> parsed;
  for (size_t start = 0; start <= ranges.size();) {
    const size_t comma = std::min(ranges.find(',', start), ranges.size());
    parsed.push_back(parse_range(ranges.substr(start, comma - start), ranges, count));
    start = comma + 1;
  }
  std::sort(parsed.begin(), parsed.end());
  std::vector<int64_t> pages;
  int64_t next = 0;
  for (const auto &[first, last] : parsed) {
    for (next = std::max(next, first - 1); next < last; ++next) {
      pages.push_back(next);
    }
  }
  return pages;
}

}  // namespace gpuimg
