#include <array>
#include <cmath>

#include "backends/gpu/edge_bits.hpp"
#include "backends/gpu/operations.hpp"

namespace gpuimg::gpu {
namespace {

#include "kernels/common/canny/tile_shape.h"

// Enough to hide the launches; more would only take memory.
constexpr int64_t kBatchPixels = int64_t{1} << 25;
constexpr i32 kAllFractionBits = 8;
constexpr int64_t kRecordBytes = sizeof(u32) * 4 * TILE_UNITS;  // of a tile
constexpr int64_t kCellBytes = TILE_CELLS * sizeof(u32);        // likewise

// Floats also serve a blurred job in integers, whose gradients they hold exactly.
bool uses_floats(const CannyJob &job) {
  return job.in_floats || job.blur;
}

// Whether the tiles can thin the samples themselves.
bool is_fused(const CannyJob &job, const View &in) {
  return job.is_sobel3() && job.mask == nullptr && in.colour_channels() == 1 &&
         (uses_floats(job) || in.x_stride == 1);
}

// Of a plane of floats that a blur makes, upright or transposed.
int64_t float_plane_bytes(const View &in) {
  return round_up(in.width, BLUR_RUN) * round_up(in.height, BLUR_RUN) * int64_t{sizeof(float)};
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
                job.l2 ? 1 : 0},
        tiles_(in.depth * tiling_.tiles_across * tiling_.tiles_down) {}

  void write_edges(const View &out) {
    join_edges();
    lane_.launch({.kernel = Kernel::write_edges, .tiles = tiles_, .starts_early = true}, records_, tiling_,
                 parents_, out.data, strided(out));
  }

  // As unpack_edge_row takes them.
  void write_edge_bits(void *bits) {
    join_edges();
    lane_.launch({.kernel = Kernel::write_edge_bits, .tiles = tiles_, .starts_early = true}, records_,
                 parents_, bits);
  }

  std::vector<float> sample_magnitudes(const Lattice &lattice) {
    std::vector<float> magnitudes(int64_t{lattice.rows} * lattice.columns);
    const auto bytes = static_cast<int64_t>(magnitudes.size() * sizeof(float));
    void *samples = lane_.scratch(Slot::out, bytes);
    launch(Kernel::sample_magnitudes, std::ssize(magnitudes), real_gradients(kAllFractionBits), tiling_,
           lattice, mask_, mask_view_, samples);
    lane_.download(Slot::out, magnitudes.data(), bytes);
    return magnitudes;
  }

 private:
  template <class... Values>
  void launch(Kernel kernel, int64_t threads, const Values &...values) {
    lane_.launch({.kernel = kernel, .threads = threads}, values...);
  }

  // Fills records_ and parents_.
  void join_edges() {
    records_ = lane_.scratch(Slot::canny_records, tiles_ * kRecordBytes);
    parents_ = lane_.scratch(Slot::canny_parents, tiles_ * kCellBytes);
    void *cells = lane_.scratch(Slot::canny_cells, tiles_ * kCellBytes);
    const auto label = [&](Kernel kernel, const auto &...source) {
      lane_.launch({.kernel = kernel, .tiles = tiles_, .starts_early = true}, source..., records_, cells,
                   parents_);
    };
    if (!is_fused(job_, in_)) {
      label(Kernel::label_classes, classes(), tiling_);
    } else if (uses_floats(job_)) {
      constexpr std::array kByRule = {Kernel::label_reals, Kernel::label_blurred_reals,
                                      Kernel::label_blurred_pixels};
      const View source = float_samples(fraction_bits());
      label(kByRule.at(ridge_rule()), source.data, strided(source), tiling_,
            real_threshold(job_.low, job_.real_low), real_threshold(job_.high, job_.real_high));
    } else {
      label(job_.l2 ? Kernel::label_pixels_l2 : Kernel::label_pixels_l1, in_.data, strided(in_), tiling_);
    }
    lane_.launch(
        {.kernel = Kernel::join_tiles, .threads = tiles_ * (TILE_WIDTH + TILE_HEIGHT), .starts_early = true},
        cells, tiling_, parents_);
  }

  [[nodiscard]] i32 ridge_rule() const {
    return !job_.blur ? NEAREST_RIDGE : job_.in_floats ? INTERPOLATED_RIDGE : EXACTLY_INTERPOLATED_RIDGE;
  }

  // How many bits after the point thinning keeps of a blur in fixed point.
  [[nodiscard]] i32 fraction_bits() const {
    return !job_.in_floats && job_.blur && job_.blur->fixed ? job_.blur->fixed->fraction_bits
                                                            : kAllFractionBits;
  }

  [[nodiscard]] float real_threshold(int32_t in_integers, float in_floats) const {
    return job_.in_floats ? in_floats : std::ldexp(static_cast<float>(in_integers), -fraction_bits());
  }

  void *classes() {
    void *classes = lane_.scratch(Slot::canny_classes, pixels_);
    if (uses_floats(job_)) {
      launch(Kernel::thin_real_gradients, pixels_, real_gradients(fraction_bits()), tiling_,
             real_threshold(job_.low, job_.real_low), real_threshold(job_.high, job_.real_high), ridge_rule(),
             mask_, mask_view_, classes);
    } else {
      launch(Kernel::thin_gradients, pixels_, integer_gradients(), tiling_, mask_, mask_view_, classes);
    }
    return classes;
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

  void *real_gradients(i32 bits) {
    void *gradients = lane_.scratch(Slot::canny_gradients, pixels_ * int64_t{2 * sizeof(float)});
    if (job_.takes_gradients()) {
      launch(Kernel::take_real_gradients, pixels_, in_.data, strided(in_), tiling_, gradients);
    } else {
      const View source = float_samples(bits);
      launch(Kernel::find_real_gradients, pixels_, source.data, strided(source), job_.taps, tiling_,
             gradients);
    }
    return gradients;
  }

  // Side by side in their rows, and blurred if the job says so.
  View float_samples(i32 bits) {
    if (!job_.blur) {
      return converted();
    }
    if (const std::optional<FixedBlur> &fixed = job_.blur->fixed) {
      const View half =
          blur_and_transpose(Kernel::blur_pixels, in_, Slot::canny_half_blurred, *fixed, kAllFractionBits);
      return blur_and_transpose(Kernel::blur_half_blurred, half, Slot::canny_floats, *fixed, bits);
    }
    void *table = lane_.blur_table(*job_.blur);
    const i32 radius = job_.blur->radius;
    const View half = blur_and_transpose(Kernel::blur_reals, converted(), Slot::canny_half_blurred, table,
                                         radius, radius + 1 + tiling_.width);
    return blur_and_transpose(Kernel::blur_reals, half, Slot::canny_floats, table, radius, radius + 1);
  }

  View converted() {
    if (in_.type == SampleType::f32 && in_.x_stride == sizeof(float)) {
      return in_;
    }
    const View result = float_planes(Slot::canny_floats, in_.width, in_.height, in_.width);
    launch(Kernel::take_samples, pixels_ * in_.colour_channels(), in_.data, strided(in_), tiling_.frames,
           result.data);
    return result;
  }

  template <class... Values>
  View blur_and_transpose(Kernel kernel, const View &from, Slot slot, const Values &...weights) {
    const int64_t pitch = round_up(from.height, BLUR_RUN);
    const View result = float_planes(slot, from.height, from.width, pitch);
    const int64_t runs = pitch / BLUR_RUN * from.width * in_.colour_channels() * in_.depth;
    lane_.launch({.kernel = kernel, .threads = runs, .starts_early = true}, from.data, strided(from),
                 tiling_.frames, weights..., result.data);
    return result;
  }

  // A plane for each channel of each frame. `pitch` counts samples.
  View float_planes(Slot slot, int64_t width, int64_t height, int64_t pitch) {
    const int64_t channels = in_.colour_channels();
    View planes = View::packed(lane_.scratch(slot, float_plane_bytes(in_) * channels * in_.depth),
                               SampleType::f32, pitch, height, 1, in_.depth);
    planes.width = width;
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
  int64_t tiles_;
  void *records_ = nullptr;
  void *parents_ = nullptr;
};

// Fails if not even one frame fits.
int64_t frames_at_once(const Lane &lane, const CannyJob &job, const View &in, const View &out,
                       bool only_samples) {
  const int64_t tiles = divide_up(in.width, TILE_WIDTH) * divide_up(in.height, TILE_HEIGHT);
  const int64_t elements = tiles * TILE_WIDTH * TILE_HEIGHT * in.colour_channels();
  const bool in_floats = uses_floats(job) || only_samples;
  const bool fused = !only_samples && is_fused(job, in.memory == Memory::host ? in.packed_at(nullptr) : in);
  const int64_t pixels = fused ? 0 : in.width * in.height;
  const int64_t gradient_bytes = pixels * (in_floats ? 2 : 1) * int64_t{sizeof(u32)};
  const int64_t float_bytes = in_floats ? float_plane_bytes(in) * in.colour_channels() : 0;
  const int64_t bytes = tiles * (kRecordBytes + 2 * kCellBytes) + pixels + gradient_bytes + 2 * float_bytes;
  return lane.batch_size(
      std::min(in.depth, divide_up(kBatchPixels, elements)), bytes + transfer_bytes(in, out),
      std::max({tiles * kRecordBytes, gradient_bytes, float_bytes, largest_transfer(in, out)}), elements);
}

}  // namespace

void canny(Lane &lane, const CannyJob &job, const View &in, const View &out, SliceTally &tally) {
  const int64_t batch = frames_at_once(lane, job, in, out, false);
  const View mask = job.mask != nullptr ? lane.resident(*job.mask, Slot::mask) : View{};
  const auto frames = [&](const View &from) {
    return Frames(lane, job, from, job.mask != nullptr ? &mask : nullptr);
  };
  const Lane::CompactTask as_bits{edge_bits_bytes,
                                  [&](const View &from, void *bits) { frames(from).write_edge_bits(bits); },
                                  unpack_edge_row};
  lane.for_batches(
      in, out, batch, tally, [&](const View &from, const View &to) { frames(from).write_edges(to); },
      out.x_stride == 1 ? &as_bits : nullptr);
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
