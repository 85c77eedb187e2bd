#include "denoise/slice_stream.hpp"

namespace gpuimg::vsnr {
namespace {

// Enough to fill a large card, or many cores, with small slices.
constexpr int64_t kMostBatchPages = 64;

bool stackable(const View &a, const View &b) {
  return a.same_slice_format(b) && a.x_dpi == b.x_dpi && a.y_dpi == b.y_dpi;
}

}  // namespace

View SliceStream::batch_shape(int64_t first) const {
  if (first == pages_.depth()) {
    return {.depth = 0};
  }
  View shape = pages_.shape(first);
  const int64_t most =
      std::min({batch_bytes(context_) / shape.slice_bytes(), kMostBatchPages, pages_.depth() - first});
  while (shape.depth < most && stackable(shape, pages_.shape(first + shape.depth))) {
    ++shape.depth;
  }
  return shape;
}

void SliceStream::prepare(Batch &batch, const View &shape) {
  const int64_t each = round_up(shape.slice_bytes() * shape.depth, Buffer::kAlignment);
  const int64_t bytes = extras_.is_wanted() ? 2 * each : each;
  if (bytes > batch.bytes) {
    batch.memory.reset();
    // Pinning takes longer than it saves on one batch.
    batch.memory = shape.depth == pages_.depth() ? context_.cpu().pin(bytes) : placement_.pin(bytes);
    batch.bytes = bytes;
  }
  batch.before = shape.packed_at(batch.memory.get());
  batch.after = batch.before;
  batch.after.offset = bytes - each;
}

void SliceStream::write(const Batch &batch, Report &report) {
  sink_.write(batch.after, report);
  extras_.add(batch.before, batch.after, batch.first, 0, batch.before.height, report);
}

int64_t SliceStream::run(int64_t first, const std::function<bool(const View &)> &takes, Report &report) {
  auto &[reading, solving, writing] = batches_;
  Report of_writing;  // the solver has the call's report meanwhile
  View next = batch_shape(first);
  do {
    reading.before.depth = 0;
    if (next.depth > 0 && takes(next)) {
      prepare(reading, next);
      reading.first = first;
      first += next.depth;
    }
    context_.workers().for_each(std::ssize(batches_), [&](int64_t stage) {
      const Batch &batch = batches_[(stage + 1) % 3];  // the calling thread starts with the solve
      if (batch.is_empty()) {
        return;
      }
      if (stage == 0) {
        solver_.solve(batch.before, batch.after, batch.first);
      } else if (stage == 1) {
        write(batch, of_writing);
      } else {
        pages_.read({0, 0, batch.first}, batch.before);
        next = batch_shape(first);
      }
    });
    std::swap(writing, solving);
    std::swap(solving, reading);
  } while (!solving.is_empty() || !writing.is_empty());
  for (const std::string &warning : of_writing.warnings) {
    report.warn_once(warning);
  }
  return first;
}

}  // namespace gpuimg::vsnr
