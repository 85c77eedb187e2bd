// The input of a call, wherever it lies.
#pragma once

#include <mutex>

#include "core/pages.hpp"
#include "denoise/parts.hpp"
#include "runtime/context.hpp"

namespace gpuimg::vsnr {

// The most bytes of samples that one buffer of a stream holds.
int64_t batch_bytes(const Context &context);

// Slices that are read in parts. Safe to call from many threads.
class Stack {
 public:
  virtual ~Stack() = default;

  [[nodiscard]] virtual int64_t depth() const = 0;
  // Of one slice, without samples. Slices of a file may differ.
  [[nodiscard]] virtual View shape(int64_t z) const = 0;
  // Fills a packed host view that has the slices' type and channels.
  virtual void read(const Point &first, const View &part) const = 0;
  [[nodiscard]] virtual Moments measure(const SampleCurve &curve, Progress &progress) const = 0;

  // By the first slice.
  [[nodiscard]] Point size() const {
    const View first = shape(0);
    return {first.width, first.height, depth()};
  }
};

// In host memory, or in that of `reader`.
class ViewStack : public Stack {
 public:
  ViewStack(const View &view, Device &reader, const Stream &stream)
      : view_(view), reader_(reader), stream_(stream) {}

  [[nodiscard]] int64_t depth() const override { return view_.depth; }
  [[nodiscard]] View shape(int64_t /*z*/) const override { return view_.slice(0).packed_at(nullptr); }
  void read(const Point &first, const View &part) const override {
    reader_.download(part_of(view_, first, size_of(part)), part, stream_);
  }
  [[nodiscard]] Moments measure(const SampleCurve &curve, Progress &progress) const override {
    progress.advance(0);
    return reader_.measure(view_, curve, stream_);
  }

 private:
  View view_;
  Device &reader_;
  Stream stream_;
};

// From a function, which is never called twice at once.
class CallbackStack : public Stack {
 public:
  using Read = std::function<void(const Point &first, const View &part)>;

  CallbackStack(Context &context, const View &shape, Read read)
      : context_(context), shape_(shape), read_(std::move(read)) {}

  [[nodiscard]] int64_t depth() const override { return shape_.depth; }
  [[nodiscard]] View shape(int64_t /*z*/) const override { return shape_.slice(0).packed_at(nullptr); }
  void read(const Point &first, const View &part) const override;
  [[nodiscard]] Moments measure(const SampleCurve &curve, Progress &progress) const override;

 private:
  Context &context_;
  View shape_;
  Read read_;
  mutable std::mutex mutex_;
};

// The pages of files. If they are few and small, they are decoded only once.
class PageStack : public Stack {
 public:
  PageStack(Context &context, const PageSource &source);

  [[nodiscard]] int64_t depth() const override { return source_.count(); }
  [[nodiscard]] View shape(int64_t z) const override;
  void read(const Point &first, const View &part) const override;
  [[nodiscard]] Moments measure(const SampleCurve &curve, Progress &progress) const override;

 private:
  void read_page(const Point &first, const View &part) const;

  Context &context_;
  const PageSource &source_;
  std::vector<Image> held_;
};

// Every `step`th slice of another stack, from `first` on, with the `joined` - 1 after each as more channels.
// The slices must be alike.
class Substack : public Stack {
 public:
  struct Choice {
    int64_t first = 0;
    int64_t count = 1;
    int64_t step = 1;
    int64_t joined = 1;
  };

  Substack(Context &context, const Stack &stack, const Choice &choice);

  [[nodiscard]] int64_t depth() const override { return choice_.count; }
  [[nodiscard]] View shape(int64_t /*z*/) const override { return shape_; }
  void read(const Point &first, const View &part) const override;
  [[nodiscard]] Moments measure(const SampleCurve &curve, Progress &progress) const override;

  // The channels of `slices` that came from one of the joined slices.
  [[nodiscard]] View member(const View &slices, int64_t index) const;

 private:
  Context &context_;
  const Stack &stack_;
  Choice choice_;
  View shape_;
};

}  // namespace gpuimg::vsnr
