#pragma once

#include <functional>

#include "core/pages.hpp"
#include "runtime/context.hpp"

namespace gpuimg {

// Decodes the pages of a source in parallel and hands them over in order, as stacks of consecutive pages of
// one format. Only one stack is in memory; a source that fits in one is decoded once, however often it is
// read.
class PageBatches {
 public:
  PageBatches(Context &context, const PageSource &source);

  // The first page's shape, with the depth of the whole source. It has no samples.
  [[nodiscard]] const View &shape() const { return shape_; }

  // `visit` gets each stack, which it may change on the last pass, and the number of its first page.
  void for_each(const std::function<void(const View &, int64_t)> &visit);

 private:
  // Decodes from page `first` on, until a batch's worth is pending.
  void decode(int64_t first);
  // Joins the leading pending pages that have one format.
  void take_stack();

  Context &context_;
  const PageSource &source_;
  View shape_;
  std::vector<Image> pending_;
  Image stack_;
  bool holds_everything_ = false;
};

}  // namespace gpuimg
