#include "backends/gpu/lane.hpp"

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
      relay_(*queue_, host) {}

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

const DeviceBuffer &Lane::buffer(Slot slot) const {
  return *scratch_[static_cast<size_t>(slot)].buffer;
}

void Lane::upload(const void *from, Slot slot, int64_t offset, int64_t bytes) {
  queue_->upload(from, buffer(slot), offset, bytes);
}

void Lane::download(Slot slot, void *to, int64_t bytes) {
  queue_->download(buffer(slot), to, bytes);
}

const void *Lane::download_pinned(Slot slot, int64_t bytes) {
  void *pinned = relay_.landing(bytes);
  download(slot, pinned, bytes);
  return pinned;
}

void Lane::download(Slot slot, const View &to) {
  const View &target = to.is_packed() ? to : staging_.reshape(to);
  if (copies_alone()) {
    relay_.download(buffer(slot), target.at(0, 0), packed_bytes(to));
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

const void *Lane::packed_samples(const View &view) {
  if (view.is_packed()) {
    return view.at(0, 0);
  }
  copy_samples(view, staging_.reshape(view));
  return staging_.view().at(0, 0);
}

View Lane::resident(const View &view, Slot slot) {
  if (view.memory != Memory::host) {
    return view;
  }
  const int64_t bytes = packed_bytes(view);
  const View copy = view.packed_at(scratch(slot, bytes));
  if (copies_alone()) {
    relay_.upload({packed_samples(view), buffer(slot), bytes});
  } else {
    upload(packed_samples(view), slot, 0, bytes);
  }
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

void Lane::for_batches(const View &in, const View &out, int64_t batch, SliceTally &tally, const Task &task,
                       const CompactTask *compact) {
  for (int64_t first = 0; first < in.depth; first += batch) {
    const int64_t count = std::min(batch, in.depth - first);
    const View from = in.slices(first, count);
    const View to = out.slices(first, count);
    expect(from);
    if (in.memory != Memory::host) {
      task(from, to);
    } else if (!run_in_shared_memory(from, to, tally, task) &&
               (compact == nullptr || !run_compactly(from, to, tally, *compact))) {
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

bool Lane::run_compactly(const View &in, const View &out, SliceTally &tally, const CompactTask &task) {
  const int64_t bytes = task.bytes(out);
  void *landed = relay_.suits(out.at(0, 0), packed_bytes(out)) ? relay_.try_landing(bytes) : nullptr;
  if (landed == nullptr) {
    return false;
  }
  void *direct = queue_->handle_of_pinned(landed);
  void *result = direct != nullptr ? direct : scratch(Slot::out, bytes);
  const View from = in.packed_at(scratch(Slot::in, packed_bytes(in)));
  const auto await_result = [&] {
    if (direct != nullptr) {
      queue_->wait();
    } else {
      download(Slot::out, landed, bytes);
    }
    if (in.at(0, 0) == out.at(0, 0)) {
      await_turn();
    }
    tally.begin_writing();
  };
  relay_.run({.input = {packed_samples(in), buffer(Slot::in), packed_bytes(in)},
              .launch = [&] { task.run(from, result); },
              .await_result = await_result,
              .out = out,
              .write_row = [&](int64_t y, int64_t z) { task.unpack_row(landed, out, y, z); }},
             copies_alone());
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
