#include "backends/gpu/lane.hpp"

#include <cstring>

#include "core/limits.hpp"
#include "interface/parameters.hpp"

namespace gpuimg::gpu {
namespace {

constexpr int64_t kClearedBytes = 16;  // by one thread

template <class T>
std::vector<T> spectrum_table(const NoiseSpectrum &spectrum) {
  std::vector<T> values(spectrum.power.size() + spectrum.columns() + spectrum.y.grid + spectrum.z.grid);
  auto next = values.begin();
  for (const auto *part :
       {&spectrum.power, &spectrum.x_difference_2, &spectrum.y_difference_2, &spectrum.z_difference_2}) {
    next = std::transform(part->begin(), part->end(), next, [](double value) {
      return static_cast<T>(std::min<double>(value, std::numeric_limits<T>::max()));
    });
  }
  if (spectrum.ridge) {
    for (const NoiseRidge::Crest &crest : spectrum.ridge->crests) {
      values.insert(values.end(), {static_cast<T>(crest.height), static_cast<T>(crest.centre)});
    }
  }
  return values;
}

int64_t packed_bytes(const View &view) {
  return view.slice_bytes() * view.depth;
}

}  // namespace

Lane::Lane(QueueKey key, std::unique_ptr<Queue> queue, DeviceLimits limits, const Host &host)
    : key_(key),
      queue_(std::move(queue)),
      limits_(limits),
      memory_limit_(host.memory_limit),
      workers_(*host.workers) {}

void Lane::begin_call(int group_size, double pixel_ms, const std::function<void()> *await_turn) {
  await_turn_ = await_turn;
  group_size_ = group_size;
  pixel_ms_ = pixel_ms;
  captured_ = queue_->is_captured();
}

void Lane::check_may_allocate() const {
  if (captured_) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "nothing can be allocated during graph capture; make the same call once on this stream beforehand");
  }
}

void Lane::await_turn() const {
  if (await_turn_ != nullptr) {
    (*await_turn_)();
  }
}

// Lanes that share a stack already copy side by side.
void *Lane::relay_for(const void *host, int64_t bytes) {
  constexpr int64_t kLeastBytes = 4 << 20;
  constexpr int64_t kMostBytes = 128 << 20;
  constexpr int kFewestThreads = 4;
  if (bytes < kLeastBytes || bytes > kMostBytes || workers_.count() < kFewestThreads || memory_limit_ > 0 ||
      await_turn_ != nullptr || !queue_->is_pageable(host)) {
    return nullptr;
  }
  if (bytes > relay_bytes_) {
    try {
      relay_ = queue_->pin(bytes);
    } catch (...) {
      return nullptr;  // it only saves time
    }
    relay_bytes_ = bytes;
  }
  return relay_.get();
}

void Lane::copy_in_parallel(const void *from, void *to, int64_t bytes) const {
  constexpr int64_t kPartBytes = 1 << 19;
  workers_.for_ranges(bytes, divide_up(bytes, kPartBytes), [&](int64_t begin, int64_t end) {
    std::memcpy(static_cast<std::byte *>(to) + begin, static_cast<const std::byte *>(from) + begin,
                end - begin);
  });
}

void Lane::check_fits(int64_t largest, int64_t elements) const {
  if (largest > limits_.max_allocation) {
    fail(GPUIMG_ERROR_MEMORY, "one slice needs a buffer of ", mebibytes(largest),
         ", but the device allows at most ", mebibytes(limits_.max_allocation), "; use another device");
  }
  if (elements > kMaxElements) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "the image has too many pixels for a GPU's 32-bit indices; use the cpu device");
  }
}

int64_t Lane::batch_size(int64_t wanted, int64_t bytes, int64_t largest, int64_t elements) const {
  check_fits(largest, elements);
  const int64_t allowed =
      std::min(limits_.max_allocation / std::max<int64_t>(largest, 1), kMaxElements / elements);
  return slices_within_limit(std::min(wanted, allowed), bytes, memory_limit_);
}

void *Lane::scratch(Slot slot, int64_t bytes) {
  Scratch &scratch = scratch_[static_cast<size_t>(slot)];
  if (bytes > scratch.bytes) {
    check_may_allocate();
    recordings_.clear();
    scratch = {};
    scratch = {queue_->allocate(round_up(bytes, kClearedBytes)), bytes};
  }
  return use(scratch.buffer).handle();
}

void Lane::upload(const void *from, Slot slot, int64_t offset, int64_t bytes) {
  queue_->upload(from, *scratch_[static_cast<size_t>(slot)].buffer, offset, bytes);
}

void Lane::download(Slot slot, void *to, int64_t bytes) {
  queue_->download(*scratch_[static_cast<size_t>(slot)].buffer, to, bytes);
}

const void *Lane::download_pinned(Slot slot, int64_t bytes) {
  if (bytes > relay_bytes_) {
    relay_ = queue_->pin(bytes);
    relay_bytes_ = bytes;
  }
  download(slot, relay_.get(), bytes);
  return relay_.get();
}

void Lane::download(Slot slot, const View &to) {
  const View &target = to.is_packed() ? to : staging_.reshape(to);
  if (void *relay = relay_for(target.at(0, 0), packed_bytes(to))) {
    download(slot, relay, packed_bytes(to));
    copy_in_parallel(relay, target.at(0, 0), packed_bytes(to));
  } else {
    download(slot, target.at(0, 0), packed_bytes(to));
  }
  if (!to.is_packed()) {
    copy_samples(target, to);
  }
}

void Lane::clear(void *scratch, int64_t bytes, bool f64) {
  const int64_t threads = divide_up(bytes, kClearedBytes);
  launch({.kernel = Kernel::clear_buffer, .f64 = f64, .threads = threads}, scratch,
         static_cast<u32>(threads));
}

std::vector<double> Lane::download_wide_results(int64_t count) {
  const auto fetch = [&](auto values) {
    download(Slot::results, values.data(), count * static_cast<int64_t>(sizeof values[0]));
    return std::vector<double>(values.begin(), values.end());
  };
  return limits_.has_f64 ? fetch(std::vector<double>(count)) : fetch(std::vector<float>(count));
}

void *Lane::spectrum(const DenoiseJob &job) {
  const auto upload = [&] {
    return job.precision == SampleType::f64 ? upload_table(spectrum_table<double>(*job.spectrum))
                                            : upload_table(spectrum_table<float>(*job.spectrum));
  };
  const NoiseSpectrum &spectrum = *job.spectrum;
  void *table = use(tables_.get({spectrum.id, job.precision}, upload)).handle();
  if (!spectrum.ridge) {
    return table;
  }
  const bool f64 = job.precision == SampleType::f64;
  const int64_t count = (spectrum.columns() + 1) * (spectrum.y.grid + 1);
  void *spread = scratch(Slot::solver_spectrum, count * sample_size(job.precision));
  launch({.kernel = Kernel::spread_ridge, .f64 = f64, .threads = count}, table,
         static_cast<u32>(spectrum.x.grid), static_cast<u32>(spectrum.y.grid), i32{spectrum.ridge->turned},
         u32{NoiseRidge::kAliases}, Real{spectrum.ridge->sharpness, f64}, Real{NoiseRidge::kReach, f64},
         spread);
  return spread;
}

std::shared_ptr<const NoiseEnvelope> Lane::envelope(const NoiseSpectrum &spectrum) {
  return envelopes_.get(spectrum.id, [&] { return std::make_shared<NoiseEnvelope>(spectrum); });
}

void *Lane::blur_table(const Blur &blur) {
  return use(tables_.get({blur.id, SampleType::f32}, [&] { return upload_table(blur.table); })).handle();
}

void *Lane::table(uint64_t id, const std::function<std::vector<int32_t>()> &make) {
  return tables_.get({id, SampleType::i32}, [&] { return upload_table(make()); })->handle();
}

View Lane::resident(const View &view, Slot slot) {
  if (view.memory != Memory::host) {
    return view;
  }
  const View copy = view.packed_at(scratch(slot, packed_bytes(view)));
  if (!view.is_packed()) {
    copy_samples(view, staging_.reshape(view));
  }
  const View &source = view.is_packed() ? view : staging_.view();
  void *relay = relay_for(source.at(0, 0), packed_bytes(view));
  if (relay != nullptr) {
    copy_in_parallel(source.at(0, 0), relay, packed_bytes(view));
  }
  upload(relay != nullptr ? relay : source.at(0, 0), slot, 0, packed_bytes(view));
  return copy;
}

Fft &Lane::fft(const FftShape &shape) {
  return use(ffts_.get(shape, [&] {
    check_may_allocate();
    return queue_->plan(shape);
  }));
}

void Lane::replay(const std::vector<double> &key, const std::function<void()> &enqueue) {
  const auto recording = captured_ ? nullptr : recordings_.get(key, [&] { return queue_->record(enqueue); });
  if (recording) {
    recording->replay();
  } else {
    enqueue();
  }
}

void Lane::for_batches(const View &in, const View &out, int64_t batch, SliceTally &tally, const Task &task) {
  for (int64_t first = 0; first < in.depth; first += batch) {
    const int64_t count = std::min(batch, in.depth - first);
    const View from = in.slices(first, count);
    const View to = out.slices(first, count);
    expect(from);
    if (in.memory != Memory::host) {
      task(from, to);
    } else if (!run_in_shared_memory(from, to, tally, task)) {
      run_on_host_memory(from, to, tally, task);
    }
    await_turn();
    tally.finish(count);
  }
}

// Only packed views are shared: a driver may write back the gaps of any other. Nor is work in place, where
// a failure would cost the input.
bool Lane::run_in_shared_memory(const View &in, const View &out, SliceTally &tally, const Task &task) {
  if (!in.is_packed() || !out.is_packed() || in.at(0, 0) == out.at(0, 0)) {
    return false;
  }
  const std::unique_ptr<DeviceBuffer> to = queue_->share(out.at(0, 0), packed_bytes(out), true);
  const std::unique_ptr<DeviceBuffer> from =
      to ? queue_->share(in.at(0, 0), packed_bytes(in), false) : nullptr;
  if (!from) {
    return false;
  }
  tally.begin_writing();
  task(in.packed_at(from->handle()), out.packed_at(to->handle()));
  queue_->reclaim(*to, packed_bytes(out));
  return true;
}

void Lane::run_on_host_memory(const View &in, const View &out, SliceTally &tally, const Task &task) {
  const View to = out.packed_at(scratch(Slot::out, packed_bytes(out)));
  task(resident(in, Slot::in), to);

  if (in.at(0, 0) == out.at(0, 0)) {
    queue_->wait();  // so that a failed kernel shows before the input is overwritten
    await_turn();
  }
  tally.begin_writing();
  download(Slot::out, out);
}

int64_t transfer_bytes(const View &in, const View &out) {
  return in.memory == Memory::host ? in.slice_bytes() + out.slice_bytes() : 0;
}

int64_t largest_transfer(const View &in, const View &out) {
  return in.memory == Memory::host ? std::max(in.slice_bytes(), out.slice_bytes()) : 0;
}

}  // namespace gpuimg::gpu
