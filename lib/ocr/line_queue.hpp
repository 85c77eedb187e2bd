#pragma once

#include <deque>

#include "ocr/page_work.hpp"

namespace gpuimg {

// Lines that wait for one network, in the order of their coming.
class LineQueue {
 public:
  struct Entry {
    int64_t page = 0;  // the place in the call
    PageWork *work = nullptr;
    WantedLine *line = nullptr;
    int64_t page_bytes = 0;  // they count with a page's last line, so that they never part its lines
  };
  using Lines = std::vector<Entry>;

  struct Size {
    int64_t lines = 0;
    int64_t steps = 0;
    int64_t page_bytes = 0;

    [[nodiscard]] bool reaches(const Size &limit) const {
      return lines >= limit.lines || steps >= limit.steps || page_bytes >= limit.page_bytes;
    }
  };

  void add(const Entry &entry);

  [[nodiscard]] const Size &size() const { return size_; }
  [[nodiscard]] int64_t oldest_page() const { return entries_.front().page; }

  // The oldest lines, until they reach the limit; the longest first.
  Lines take(const Size &limit);

 private:
  std::deque<Entry> entries_;
  Size size_;
};

// `lines` are for one network.
LineBatch batch_of(const LineQueue::Lines &lines);

}  // namespace gpuimg
