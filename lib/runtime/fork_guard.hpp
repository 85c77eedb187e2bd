// A forked child inherits neither the parent's threads nor working GPU drivers.
#pragma once

namespace gpuimg {

// Counts the forks between the process that first called the library and this one. What was made in an
// earlier generation (threads, drivers, contexts) must be neither used for a GPU nor destroyed.
int fork_generation();

// Marks a call into the library. In a child that was forked during one, the library's locks may be held for
// ever, so the constructor fails there.
class ActiveCall {
 public:
  ActiveCall();
  ActiveCall(const ActiveCall &) = delete;
  ActiveCall &operator=(const ActiveCall &) = delete;
  ~ActiveCall();
};

}  // namespace gpuimg
