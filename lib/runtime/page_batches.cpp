#include "runtime/page_batches.hpp"

namespace gpuimg {
namespace {

constexpr int64_t kBatchBytes = int64_t{64} << 20;
constexpr int64_t kMaxBatchPages = 256;

bool stackable(const View &a, const View &b) {
  return a.same_slice_format(b) && a.x_dpi == b.x_dpi && a.y_dpi == b.y_dpi;
}

}  // namespace

PageBatches::PageBatches(Context &context, const PageSource &source) : context_(context), source_(source) {
  pending_.push_back(source.read(0));
  shape_ = pending_[0].view().packed_at(nullptr);
  shape_.depth = source.count();
}

void PageBatches::for_each(const std::function<void(const View &, int64_t)> &visit) {
  for (int64_t first = 0; first < source_.count(); first += stack_.view().depth) {
    if (!holds_everything_) {
      decode(first);
      take_stack();
      holds_everything_ = stack_.view().depth == source_.count();
    }
    visit(stack_.view(), first);
  }
}

void PageBatches::decode(int64_t first) {
  if (pending_.empty()) {
    pending_.push_back(source_.read(first));
  }
  // The pages, their stack and the results each take a batch's bytes, beside the device's own scratch.
  const int64_t budget = std::min(kBatchBytes, context_.working_memory() / 8);
  const int64_t wanted = std::clamp<int64_t>(budget / pending_[0].view().slice_bytes(), 1,
                                             std::min(kMaxBatchPages, source_.count() - first));
  // Decode one page a thread at a time, so that large pages after a small one cannot exceed the budget by
  // far.
  while (std::ssize(pending_) < wanted && stackable(pending_.front().view(), pending_.back().view())) {
    const int64_t have = std::ssize(pending_);
    const int64_t more = std::min<int64_t>(wanted - have, context_.workers().count());
    pending_.resize(have + more);
    context_.workers().for_each(more,
                                [&](int64_t i) { pending_[have + i] = source_.read(first + have + i); });
  }
}

void PageBatches::take_stack() {
  View shape = pending_[0].view();
  while (shape.depth < std::ssize(pending_) && stackable(shape, pending_[shape.depth].view())) {
    ++shape.depth;
  }
  if (shape.depth == 1) {
    stack_ = std::move(pending_[0]);
  } else {
    const View &stack = stack_.reshape(shape);
    context_.workers().for_each(shape.depth,
                                [&](int64_t z) { copy_samples(pending_[z].view(), stack.slice(z)); });
  }
  pending_.erase(pending_.begin(), pending_.begin() + static_cast<ptrdiff_t>(shape.depth));
}

}  // namespace gpuimg
