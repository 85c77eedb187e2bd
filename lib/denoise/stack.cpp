#include "denoise/stack.hpp"

#include "core/pool.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr int64_t kBatchBytes = int64_t{64} << 20;
constexpr int64_t kMostHeldPages = 16;

// Measures slices of one format, a batch's bytes at a time.
Moments measure_in_parts(Context &context, const Stack &stack, int64_t first, int64_t count,
                         const SampleCurve &curve, Progress &progress, Image &part) {
  const View shape = stack.shape(first);
  const int64_t rows = std::clamp<int64_t>(batch_bytes(context) / shape.row_bytes(), 1, shape.height);
  const int64_t slices = std::max<int64_t>(batch_bytes(context) / shape.row_bytes() / shape.height, 1);
  Moments moments;
  for (int64_t z = 0; z < count; z += slices) {
    for (int64_t y = 0; y < shape.height; y += rows) {
      progress.advance(0);
      part.reshape(
          resized(shape, {shape.width, std::min(rows, shape.height - y), std::min(slices, count - z)}));
      stack.read({0, y, first + z}, part.view());
      moments.merge(context.cpu().measure(part.view(), curve, {}));
    }
  }
  return moments;
}

}  // namespace

int64_t batch_bytes(const Context &context) {
  constexpr int64_t kSharesOfLimit = 32;
  return std::min(kBatchBytes, context.working_memory() / kSharesOfLimit);
}

void CallbackStack::read(const Point &first, const View &part) const {
  const std::lock_guard lock(mutex_);
  read_(first, part);
}

Moments CallbackStack::measure(const SampleCurve &curve, Progress &progress) const {
  Image part;
  return measure_in_parts(context_, *this, 0, depth(), curve, progress, part);
}

PageStack::PageStack(Context &context, const PageSource &source) : context_(context), source_(source) {
  if (source.count() > kMostHeldPages) {
    return;
  }
  int64_t bytes = 0;
  for (int64_t page = 0; page < source.count(); ++page) {
    bytes += source.shape(page).slice_bytes();
  }
  if (bytes <= batch_bytes(context)) {
    held_.resize(source.count());
    context.workers().for_each(source.count(), [&](int64_t page) { held_[page] = source.read(page); });
  }
}

View PageStack::shape(int64_t z) const {
  return held_.empty() ? source_.shape(z) : held_[z].view().packed_at(nullptr);
}

void PageStack::read(const Point &first, const View &part) const {
  context_.workers().for_each(part.depth, [&](int64_t z) {
    read_page({first[0], first[1], first[2] + z}, part.slice(z));
  });
}

void PageStack::read_page(const Point &first, const View &part) const {
  const int64_t page = first[2];
  if (!held_.empty()) {
    copy_samples(part_of(held_[page].view(), {first[0], first[1], 0}, size_of(part)), part);
    return;
  }
  const View whole = source_.shape(page);
  if (part.width == whole.width) {
    source_.read_into(page, first[1], part);
    return;
  }
  const int64_t rows = std::max<int64_t>(batch_bytes(context_) / whole.row_bytes(), 1);
  Image band;
  for (int64_t y = 0; y < part.height; y += rows) {
    const Point size = {part.width, std::min(rows, part.height - y), 1};
    source_.read_into(page, first[1] + y, band.reshape(resized(whole, {whole.width, size[1], 1})));
    copy_samples(part_of(band.view(), {first[0], 0, 0}, size), part_of(part, {0, y, 0}, size));
  }
}

Moments PageStack::measure(const SampleCurve &curve, Progress &progress) const {
  constexpr int64_t kBatchesAtOnce = 3;
  Workers &workers = context_.workers();
  const int64_t window = std::clamp<int64_t>(kBatchesAtOnce * batch_bytes(context_) / shape(0).slice_bytes(),
                                             1, workers.count());
  Pool<Image> parts(window);
  Moments moments;
  workers.in_order(depth(), window, [&](int64_t page) -> Workers::Delivery {
    const Moments of_page = measure_in_parts(context_, *this, page, 1, curve, progress, *parts.lease());
    return [&moments, of_page] { moments.merge(of_page); };
  });
  return moments;
}

Substack::Substack(Context &context, const Stack &stack, const Choice &choice)
    : context_(context), stack_(stack), choice_(choice), shape_(stack.shape(choice.first)) {
  if (choice.joined > 1 && shape_.has_alpha) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "the pages have alpha, and several volumes take turns in them; save each volume on its own");
  }
  shape_.channels *= choice.joined;
  shape_ = shape_.packed_at(nullptr);
}

View Substack::member(const View &slices, int64_t index) const {
  View view = slices;
  view.channels /= choice_.joined;
  view.offset += index * view.channels * view.channel_stride;
  return view;
}

void Substack::read(const Point &first, const View &part) const {
  if (choice_.step == 1) {
    stack_.read({first[0], first[1], choice_.first + first[2]}, part);
    return;
  }
  context_.workers().for_each(part.depth, [&](int64_t z) {
    const Image one(member(part.slice(z), 0));
    for (int64_t index = 0; index < choice_.joined; ++index) {
      stack_.read({first[0], first[1], choice_.first + (first[2] + z) * choice_.step + index}, one.view());
      copy_samples(one.view(), member(part.slice(z), index));
    }
  });
}

Moments Substack::measure(const SampleCurve &curve, Progress &progress) const {
  Image part;
  return measure_in_parts(context_, *this, 0, depth(), curve, progress, part);
}

}  // namespace gpuimg::vsnr
