#include "backends/gpu/operations.hpp"

namespace gpuimg::gpu {
namespace {

#include "kernels/common/canny/tile_shape.h"

// Enough to hide the launches; more would only take memory.
constexpr int64_t kBatchPixels = int64_t{1} << 25;
constexpr int64_t kWordBytes = 2 * sizeof(u32);  // edge and pending bits
constexpr int64_t kNodeBytes = sizeof(u32);

// Whether the tiles can thin the pixels themselves.
bool is_fused(const CannyJob &job, const View &in) {
  return job.is_sobel3() && !job.in_floats && job.mask == nullptr && in.colour_channels() == 1 &&
         in.x_stride == 1;
}

// The launches for a batch of frames in device memory.
class Frames {
 public:
  // `mask` is in device memory, and may be null.
  Frames(Lane &lane, const CannyJob &job, const View &in, const View *mask)
      : lane_(lane),
        job_(job),
        in_(in),
        pixels_(in.width * in.height * in.depth),
        mask_(mask != nullptr ? mask->data : in.data),
        mask_view_(mask != nullptr ? strided(*mask) : Strided{}),
        tiling_{static_cast<i32>(in.width),
                static_cast<i32>(in.height),
                static_cast<i32>(in.depth),
                static_cast<i32>(divide_up(in.width, TILE_WIDTH)),
                static_cast<i32>(divide_up(in.height, TILE_HEIGHT)),
                job.low,
                job.high,
                job.l2 ? 1 : 0} {}

  void find_edges(const View &out) {
    const int64_t tiles = in_.depth * tiling_.tiles_across * tiling_.tiles_down;
    void *words = lane_.scratch(Slot::canny_words, tiles * TILE_UNITS * kWordBytes);
    void *parents = lane_.scratch(Slot::canny_parents, (tiles * TILE_NODES + 1) * kNodeBytes);
    const bool fused = is_fused(job_, in_);
    const View source = fused ? in_ : classes();
    const Kernel label = !fused    ? Kernel::label_classes
                         : job_.l2 ? Kernel::label_pixels_l2
                                   : Kernel::label_pixels_l1;
    lane_.launch({.kernel = label, .tiles = tiles}, source.data, strided(source), tiling_, words, parents);
    launch(Kernel::join_tiles, tiles * TILE_SEAM, words, tiling_, parents);
    launch(Kernel::write_edges, tiles * TILE_HEIGHT * (TILE_WIDTH / WRITE_PIXELS), words, tiling_, parents,
           out.data, strided(out));
  }

  std::vector<float> sample_magnitudes(const Lattice &lattice) {
    std::vector<float> magnitudes(int64_t{lattice.rows} * lattice.columns);
    const auto bytes = static_cast<int64_t>(magnitudes.size() * sizeof(float));
    void *samples = lane_.scratch(Slot::out, bytes);
    launch(Kernel::sample_magnitudes, std::ssize(magnitudes), real_gradients(), tiling_, lattice, mask_,
           mask_view_, samples);
    lane_.download(Slot::out, magnitudes.data(), bytes);
    return magnitudes;
  }

 private:
  template <class... Values>
  void launch(Kernel kernel, int64_t threads, const Values &...values) {
    lane_.launch({.kernel = kernel, .threads = threads}, values...);
  }

  View classes() {
    void *classes = lane_.scratch(Slot::canny_classes, pixels_);
    if (job_.in_floats) {
      launch(Kernel::thin_real_gradients, pixels_, real_gradients(), tiling_, job_.real_low, job_.real_high,
             i32{job_.blur ? 1 : 0}, mask_, mask_view_, classes);
    } else {
      launch(Kernel::thin_gradients, pixels_, integer_gradients(), tiling_, mask_, mask_view_, classes);
    }
    return View::packed(classes, SampleType::u8, in_.width, in_.height, 1, in_.depth);
  }

  void *integer_gradients() {
    void *gradients = lane_.scratch(Slot::canny_gradients, pixels_ * int64_t{sizeof(u32)});
    if (job_.takes_gradients()) {
      launch(Kernel::take_gradients, pixels_, in_.data, strided(in_), tiling_, gradients);
    } else {
      launch(Kernel::find_gradients, pixels_, in_.data, strided(in_), job_.taps, tiling_, gradients);
    }
    return gradients;
  }

  void *real_gradients() {
    void *gradients = lane_.scratch(Slot::canny_gradients, pixels_ * int64_t{2 * sizeof(float)});
    if (job_.takes_gradients()) {
      launch(Kernel::take_real_gradients, pixels_, in_.data, strided(in_), tiling_, gradients);
    } else {
      const View source = float_samples();
      launch(Kernel::find_real_gradients, pixels_, source.data, strided(source), job_.taps, tiling_,
             gradients);
    }
    return gradients;
  }

  // Blurred, if the job says so.
  View float_samples() {
    if (!job_.blur && in_.type == SampleType::f32) {
      return in_;
    }
    const int64_t samples = pixels_ * in_.colour_channels();
    const View result = float_planes(Slot::canny_floats);
    if (!job_.blur) {
      launch(Kernel::take_samples, samples, in_.data, strided(in_), tiling_.frames, result.data);
      return result;
    }
    const View half = float_planes(Slot::canny_half_blurred);
    void *table = lane_.blur_table(*job_.blur);
    launch(Kernel::blur, samples, in_.data, strided(in_), tiling_.frames, table, job_.blur->radius, i32{0},
           half.data);
    launch(Kernel::blur, samples, half.data, strided(half), tiling_.frames, table, job_.blur->radius, i32{1},
           result.data);
    return result;
  }

  View float_planes(Slot slot) {
    const int64_t channels = in_.colour_channels();
    View planes = View::packed(lane_.scratch(slot, pixels_ * channels * int64_t{sizeof(float)}),
                               SampleType::f32, in_.width, in_.height, 1, in_.depth);
    planes.channels = channels;
    planes.channel_stride = planes.z_stride;
    planes.z_stride *= channels;
    return planes;
  }

  Lane &lane_;
  const CannyJob &job_;
  const View &in_;
  int64_t pixels_;
  void *mask_;  // without a mask any buffer, since not every driver takes null
  Strided mask_view_;
  Tiling tiling_;
};

// Fails if not even one frame fits.
int64_t frames_at_once(const Lane &lane, const CannyJob &job, const View &in, const View &out,
                       bool in_floats) {
  const int64_t tiles = divide_up(in.width, TILE_WIDTH) * divide_up(in.height, TILE_HEIGHT);
  const int64_t elements = tiles * TILE_WIDTH * TILE_HEIGHT * in.colour_channels();
  const int64_t parent_bytes = (tiles * TILE_NODES + 1) * kNodeBytes;
  const bool fused = !in_floats && is_fused(job, in.memory == Memory::host ? in.packed_at(nullptr) : in);
  const int64_t pixels = fused ? 0 : in.width * in.height;
  const int64_t gradient_bytes = pixels * (in_floats ? 2 : 1) * int64_t{sizeof(u32)};
  const int64_t float_bytes = in_floats ? pixels * in.colour_channels() * int64_t{sizeof(float)} : 0;
  const int64_t bytes =
      tiles * TILE_UNITS * kWordBytes + parent_bytes + pixels + gradient_bytes + 2 * float_bytes;
  return lane.batch_size(
      std::min(in.depth, divide_up(kBatchPixels, elements)), bytes + transfer_bytes(in, out),
      std::max({parent_bytes, gradient_bytes, float_bytes, largest_transfer(in, out)}), elements);
}

}  // namespace

void canny(Lane &lane, const CannyJob &job, const View &in, const View &out, SliceTally &tally) {
  const int64_t batch = frames_at_once(lane, job, in, out, job.in_floats);
  const View mask = job.mask != nullptr ? lane.resident(*job.mask, Slot::mask) : View{};
  lane.for_batches(in, out, batch, tally, [&](const View &from, const View &to) {
    Frames(lane, job, from, job.mask != nullptr ? &mask : nullptr).find_edges(to);
  });
}

std::vector<float> sample_magnitudes(Lane &lane, const CannyJob &job, const View &frame,
                                     const Lattice &lattice) {
  if (lane.is_captured()) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "thresholds cannot be taken from the image during graph capture; give plain ones");
  }
  frames_at_once(lane, job, frame, frame, true);
  return Frames(lane, job, frame, job.mask).sample_magnitudes(lattice);
}

}  // namespace gpuimg::gpu
