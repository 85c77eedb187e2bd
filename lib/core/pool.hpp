#pragma once

#include <list>
#include <memory>
#include <mutex>

namespace gpuimg {

// Idle things that are costly to make (scratch memory, engines), lent to one thread at a time.
// At most `capacity` are kept; the longest unused goes first.
template <class T>
class Pool {
 public:
  class Lease {
   public:
    Lease(Pool &pool, std::list<std::unique_ptr<T>> node) : pool_(pool), node_(std::move(node)) {}
    Lease(const Lease &) = delete;
    Lease &operator=(const Lease &) = delete;
    ~Lease() { pool_.take_back(node_); }

    T &operator*() const { return *node_.front(); }
    T *operator->() const { return node_.front().get(); }
    // Destroys the item instead of returning it, for one that a failure has left in doubt.
    void discard() { node_.clear(); }

   private:
    Pool &pool_;
    std::list<std::unique_ptr<T>> node_;  // a list of one, so that giving back cannot fail
  };

  explicit Pool(size_t capacity) : capacity_(capacity) {}

  // The most recently used idle item for which fits(item) holds, or else the unique_ptr from make().
  template <class Fits, class Make>
  Lease lease(const Fits &fits, const Make &make) {
    std::list<std::unique_ptr<T>> node;
    {
      const std::lock_guard lock(mutex_);
      for (auto item = idle_.begin(); item != idle_.end(); ++item) {
        if (fits(**item)) {
          node.splice(node.end(), idle_, item);
          break;
        }
      }
    }
    if (node.empty()) {
      node.push_back(make());
    }
    return Lease(*this, std::move(node));
  }

  Lease lease() {
    return lease([](const T &) { return true; }, [] { return std::make_unique<T>(); });
  }

  // Destroys the idle items.
  void clear() {
    std::list<std::unique_ptr<T>> items;
    const std::lock_guard lock(mutex_);
    items.swap(idle_);
  }

 private:
  // Leaves in `node` what must be destroyed, so that this happens outside the lock.
  void take_back(std::list<std::unique_ptr<T>> &node) {
    const std::lock_guard lock(mutex_);
    idle_.splice(idle_.begin(), node);
    if (idle_.size() > capacity_) {
      node.splice(node.end(), idle_, std::prev(idle_.end()));
    }
  }

  size_t capacity_;
  std::mutex mutex_;
  std::list<std::unique_ptr<T>> idle_;
};

}  // namespace gpuimg
