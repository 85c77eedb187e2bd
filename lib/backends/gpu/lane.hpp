#pragma once

#include <array>
#include <set>
#include <utility>

#include "backends/gpu/driver.hpp"
#include "backends/gpu/relay.hpp"
#include "core/image.hpp"
#include "core/recent_cache.hpp"
#include "interface/noise_band.hpp"

namespace gpuimg::gpu {

// A kernel argument that is a float or a double, as the kernel was compiled.
class Real {
 public:
  Real(double value, bool f64)
      : double_(value),
        float_(static_cast<float>(std::clamp<double>(value, -kLargestFloat, kLargestFloat))),
        f64_(f64) {}
  [[nodiscard]] Argument argument() const {
    return f64_ ? Argument{&double_, sizeof double_} : Argument{&float_, sizeof float_};
  }

 private:
  static constexpr double kLargestFloat = std::numeric_limits<float>::max();
  double double_;
  float float_;
  bool f64_;
};

// Scratch buffers by role. Operations never overlap on a queue, so the buffers from `work` on are shared, and
// each operation has its own names for them.
enum class Slot {
  in,
  out,
  mask,
  results,
  first_plane,  // these three are a Workbench's, and outlast its solves
  second_plane,
  bench_work,
  work,

  canny_records = work,
  canny_cells,
  canny_parents,
  canny_gradients,
  canny_classes,
  canny_floats,
  canny_half_blurred,

  ocr_strips = work,
  ocr_images,
  ocr_inputs,
  ocr_outputs,

  solver_u0 = work,
  solver_r,
  solver_b,
  solver_next_r,
  solver_next_b,
  solver_spectrum,
  solver_gain,
  solver_tested,
  count,
  fused_spectrum = solver_b,
  fused_noise = solver_next_r,
};

// A queue with the scratch memory, plans and recordings that belong to it. One call uses it at a time.
class Lane {
 public:
  using Resources = std::set<std::shared_ptr<Resource>>;
  using Task = std::function<void(const View &in, const View &out)>;
  // The same work with a result that is smaller to move, and that the host turns into `out`.
  struct CompactTask {
    int64_t (*bytes)(const View &out);
    std::function<void(const View &in, void *result)> run;
    void (*unpack_row)(const void *result, const View &out, int64_t y, int64_t z);
  };

  Lane(QueueKey key, std::unique_ptr<Queue> queue, DeviceLimits limits, const Host &host);

  [[nodiscard]] QueueKey key() const { return key_; }
  [[nodiscard]] Queue &queue() const { return *queue_; }
  [[nodiscard]] const DeviceLimits &limits() const { return limits_; }
  // For a kernel's `wide` parameters.
  [[nodiscard]] Real wide(double value) const { return {value, limits_.has_f64}; }

  // If several lanes share a stack, for_batches calls `await_turn` before it overwrites input or counts
  // slices as finished. It must outlive the call.
  void begin_call(int group_size, double pixel_ms, const std::function<void()> *await_turn);
  // The launches that follow work on this many pixels, or on those of this view.
  void expect(int64_t pixels) { queue_->expect(pixel_ms_ * static_cast<double>(pixels)); }
  void expect(const View &view) { expect(view.width * view.height * view.depth * view.channels); }
  [[nodiscard]] bool is_captured() const { return captured_; }
  // What the caller's graph refers to, and must therefore outlive this lane's own use of it.
  Resources take_captured() { return std::exchange(captured_resources_, {}); }

  // Fails unless the device can have a buffer of `largest` bytes, and kernels can count to `elements`.
  void check_fits(int64_t largest, int64_t elements) const;
  // How many items (slices, planes) to work on at once: `wanted`, or fewer where the device or the memory
  // limit demands. One item takes `bytes` in all, `largest` of them in one buffer, and `elements` indices.
  [[nodiscard]] int64_t batch_size(int64_t wanted, int64_t bytes, int64_t largest, int64_t elements) const;

  // A buffer of at least `bytes`, with undefined contents.
  void *scratch(Slot slot, int64_t bytes);
  void upload(const void *from, Slot slot, int64_t offset, int64_t bytes);
  void download(Slot slot, void *to, int64_t bytes);
  // Packed samples, into a host view of any strides.
  void download(Slot slot, const View &to);
  // Into memory of the lane, which its next transfer may reuse.
  const void *download_pinned(Slot slot, int64_t bytes);
  // Sets the first `bytes` of a scratch buffer to 0. `f64` is the precision of the kernels around it.
  void clear(void *scratch, int64_t bytes, bool f64);
  // A buffer for `count` values of the kernels' type `wide`; and those values, once the queue has made them.
  void *wide_results(int64_t count) { return scratch(Slot::results, count * int64_t{sizeof(double)}); }
  std::vector<double> download_wide_results(int64_t count);
  // The job's spectrum in its precision: P, then |d_x|^2, |d_y|^2 and |d_z|^2.
  void *spectrum(const DenoiseJob &job);
  std::shared_ptr<const NoiseEnvelope> envelope(const NoiseSpectrum &spectrum);
  void *blur_table(const Blur &blur);
  // The words that `make` gives, kept under `id`.
  void *table(uint64_t id, const std::function<std::vector<int32_t>()> &make);
  // A small table of the fused transforms: the vector that make() returns, which depends only on `key`.
  template <class Make>
  void *line_table(const std::array<int64_t, 2> &key, const Make &make) {
    return use(line_tables_.get(key, [&] { return upload_table(make()); })).handle();
  }
  // A view in device memory as it is; else a packed copy of it in `slot`.
  View resident(const View &view, Slot slot);
  Fft &fft(const FftShape &shape);
  // Launches the kernels that `enqueue` does. `key` holds all that they depend on, scratch buffers aside.
  void replay(const std::vector<double> &key, const std::function<void()> &enqueue);

  template <class... Values>
  void launch(Launch launch, const Values &...values) {
    launch.group_size = group_size_;
    const std::array arguments{argument(values)...};
    queue_->launch(launch, arguments);
  }

  // Runs `task` on `batch` slices at a time, as views of device memory, moving them there and back if need
  // be. Where `out` is slow to copy to, `compact` runs in its place, if given.
  void for_batches(const View &in, const View &out, int64_t batch, SliceTally &tally, const Task &task,
                   const CompactTask *compact = nullptr);

 private:
  struct Scratch {
    std::shared_ptr<DeviceBuffer> buffer;
    int64_t bytes = 0;
  };

  static Argument argument(const Real &value) { return value.argument(); }
  static Argument argument(const Argument &bytes) { return bytes; }
  template <class T>
  static Argument argument(const T &value) {
    return {&value, sizeof(T)};  // NOLINT(bugprone-sizeof-expression): handles are passed by value
  }

  void check_may_allocate() const;
  template <class T>
  T &use(const std::shared_ptr<T> &resource) {
    if (captured_) {
      captured_resources_.insert(resource);
    }
    return *resource;
  }
  template <class T>
  std::unique_ptr<DeviceBuffer> upload_table(const std::vector<T> &values) {
    check_may_allocate();
    const auto bytes = static_cast<int64_t>(values.size() * sizeof(T));
    std::unique_ptr<DeviceBuffer> buffer = queue_->allocate(bytes);
    queue_->upload(values.data(), *buffer, 0, bytes);
    return buffer;
  }
  void await_turn() const;
  [[nodiscard]] const DeviceBuffer &buffer(Slot slot) const;
  // Or else lanes share a stack, and already copy side by side.
  [[nodiscard]] bool copies_alone() const { return await_turn_ == nullptr; }
  // The view's samples without gaps, until the next transfer.
  const void *packed_samples(const View &view);
  bool run_compactly(const View &in, const View &out, SliceTally &tally, const CompactTask &task);
  void run_on_host_memory(const View &in, const View &out, SliceTally &tally, const Task &task);
  bool run_in_shared_memory(const View &in, const View &out, SliceTally &tally, const Task &task);

  QueueKey key_;
  std::unique_ptr<Queue> queue_;
  DeviceLimits limits_;
  int64_t memory_limit_;
  int group_size_ = 0;
  double pixel_ms_ = 0;  // as in Device::set_pace
  const std::function<void()> *await_turn_ = nullptr;
  bool captured_ = false;
  Resources captured_resources_;
  std::array<Scratch, static_cast<size_t>(Slot::count)> scratch_;
  RecentCache<std::pair<uint64_t, SampleType>, DeviceBuffer> tables_{4};
  RecentCache<std::array<int64_t, 2>, DeviceBuffer> line_tables_{12};
  RecentCache<uint64_t, const NoiseEnvelope> envelopes_{4};
  RecentCache<FftShape, Fft> ffts_{4};
  RecentCache<std::vector<double>, Recording> recordings_{4};
  Image staging_;
  Relay relay_;
};

// What one slice takes in the buffers that for_batches fills, and in the larger of the two.
int64_t transfer_bytes(const View &in, const View &out);
int64_t largest_transfer(const View &in, const View &out);

}  // namespace gpuimg::gpu
