#pragma once

#include <algorithm>
#include <deque>
#include <map>

#include "ocr/page_work.hpp"

namespace gpuimg {

// Lines that wait for a device, in the order of their coming.
class LineQueue {
 public:
  struct Entry {
    int64_t page = 0;  // the place in the call
    PageWork *work = nullptr;
    WantedLine *line = nullptr;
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

  void add(int64_t page, PageWork &work) {
    for (WantedLine &line : work.wanted) {
      entries_.push_back({page, &work, &line});
      grow(size_, entries_.back(), 1);
    }
  }

  [[nodiscard]] const Size &size() const { return size_; }

  // The oldest lines, until they reach the limit; the longest first.
  Lines take(const Size &limit) {
    Lines lines;
    for (Size taken; !entries_.empty() && (lines.empty() || !taken.reaches(limit)); entries_.pop_front()) {
      lines.push_back(entries_.front());
      grow(taken, lines.back(), 1);
      grow(size_, lines.back(), -1);
    }
    std::stable_sort(lines.begin(), lines.end(), [](const Entry &a, const Entry &b) {
      return a.line->strip.steps > b.line->strip.steps;
    });
    return lines;
  }

  static LineBatch batch_of(const Lines &lines, std::shared_ptr<const Network> network) {
    LineBatch batch{.network = std::move(network)};
    std::map<int64_t, i32> places;
    i32 steps = 0;
    for (const Entry &entry : lines) {
      const auto [place, is_new] = places.try_emplace(entry.page, static_cast<i32>(places.size()));
      if (is_new) {
        batch.pages.push_back(entry.work->pixels);
      }
      Strip &strip = batch.strips.emplace_back(entry.line->strip);
      strip.page = place->second;
      strip.first_step = steps;
      steps += strip.steps;
    }
    return batch;
  }

 private:
  // A page's bytes count with its last line, so that they never part its lines.
  static void grow(Size &size, const Entry &entry, int64_t sign) {
    size.lines += sign;
    size.steps += sign * entry.line->strip.steps;
    size.page_bytes += entry.line == &entry.work->wanted.back() ? sign * entry.work->held_bytes : 0;
  }

  std::deque<Entry> entries_;
  Size size_;
};

}  // namespace gpuimg
