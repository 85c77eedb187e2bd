#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <utility>

namespace gpuimg {

// The few most recently used values by key. Values are shared, so eviction never takes one from its user.
template <class Key, class Value>
class RecentCache {
 public:
  explicit RecentCache(size_t capacity) : capacity_(capacity) {}

  // make() returns a smart pointer. It runs unlocked: two threads that miss at once both make the value.
  template <class Make>
  std::shared_ptr<Value> get(const Key &key, const Make &make) {
    {
      const std::lock_guard lock(mutex_);
      for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
        if (entry->first == key) {
          entries_.splice(entries_.begin(), entries_, entry);
          return entry->second;
        }
      }
    }
    std::shared_ptr<Value> value = make();
    const std::lock_guard lock(mutex_);
    entries_.emplace_front(key, value);
    if (entries_.size() > capacity_) {
      entries_.pop_back();
    }
    return value;
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    entries_.clear();
  }

 private:
  size_t capacity_;
  std::mutex mutex_;
  std::list<std::pair<Key, std::shared_ptr<Value>>> entries_;
};

}  // namespace gpuimg
