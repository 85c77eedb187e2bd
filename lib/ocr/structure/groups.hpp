#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

namespace gpuimg::structure {

// Union-find.
class Groups {
 public:
  explicit Groups(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  size_t root(size_t item) {
    while (parents_[item] != item) {
      item = parents_[item] = parents_[parents_[item]];
    }
    return item;
  }

  void join(size_t a, size_t b) { parents_[root(a)] = root(b); }

  // The items of each group, in their order.
  template <class Item>
  std::vector<std::vector<Item>> gather(const std::vector<Item> &items) {
    std::vector<std::vector<Item>> groups;
    std::vector<size_t> places(items.size(), SIZE_MAX);
    for (size_t i = 0; i < items.size(); ++i) {
      size_t &place = places[root(i)];
      if (place == SIZE_MAX) {
        place = groups.size();
        groups.emplace_back();
      }
      groups[place].push_back(items[i]);
    }
    return groups;
  }

 private:
  std::vector<size_t> parents_;
};

}  // namespace gpuimg::structure
