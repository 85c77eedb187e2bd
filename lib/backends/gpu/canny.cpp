#include "backends/gpu/operations.hpp"
#include "backends/gpu/parameters.hpp"

namespace gpuimg::gpu {
namespace {

// Enough to hide the launches; more would only take memory.
constexpr int64_t kBatchPixels = int64_t{1} << 25;
constexpr int64_t kWordBytes = 2 * sizeof(u32);  // edge and pending bits
constexpr int64_t kNodeBytes = sizeof(u32);
constexpr int64_t kGradientBytes = sizeof(u32);

// Whether thinning can read the pixels themselves.
bool is_grey_sobel3(const CannyJob &job, const View &in) {
  return job.is_sobel3() && in.colour_channels() == 1 && in.x_stride == 1;
}

Taps taps_of(const CannyJob &job) {
  Taps taps{job.radius, job.shift};
  std::copy(job.derivative.begin(), job.derivative.end(), taps.derivative);
  std::copy(job.smoothing.begin(), job.smoothing.end(), taps.smoothing);
  return taps;
}

void find_edges(Lane &lane, const CannyJob &job, const View &in, const View &out) {
  const Tiling tiling{static_cast<i32>(in.width),
                      static_cast<i32>(in.height),
                      static_cast<i32>(in.depth),
                      static_cast<i32>(divide_up(in.width, TILE_WIDTH)),
                      static_cast<i32>(divide_up(in.height, TILE_HEIGHT)),
                      job.low,
                      job.high,
                      job.l2 ? 1 : 0};
  const int64_t tiles = in.depth * tiling.tiles_across * tiling.tiles_down;
  void *words = lane.scratch(Slot::first, tiles * TILE_UNITS * kWordBytes);
  void *parents = lane.scratch(Slot::second, (tiles * TILE_NODES + 1) * kNodeBytes);
  if (is_grey_sobel3(job, in)) {
    lane.launch({.kernel = job.l2 ? Kernel::label_pixels_l2 : Kernel::label_pixels_l1, .tiles = tiles},
                in.data, strided(in), tiling, words, parents);
  } else {
    const int64_t pixels = in.width * in.height * in.depth;
    const View gradients = View::packed(lane.scratch(Slot::third, pixels * kGradientBytes), SampleType::u32,
                                        in.width, in.height, 1, in.depth);
    lane.launch({.kernel = Kernel::find_gradients, .threads = pixels}, in.data, strided(in), taps_of(job),
                tiling, gradients.data);
    lane.launch({.kernel = Kernel::label_gradients, .tiles = tiles}, gradients.data, strided(gradients),
                tiling, words, parents);
  }
  lane.launch({.kernel = Kernel::join_tiles, .threads = tiles * TILE_SEAM}, words, tiling, parents);
  lane.launch(
      {.kernel = Kernel::write_edges, .threads = divide_up(in.width, WRITE_PIXELS) * in.height * in.depth},
      words, tiling, parents, out.data, strided(out));
}

}  // namespace

void canny(Lane &lane, const CannyJob &job, const View &in, const View &out, SliceTally &tally) {
  const int64_t tiles = divide_up(in.width, TILE_WIDTH) * divide_up(in.height, TILE_HEIGHT);
  const int64_t pixels = tiles * TILE_WIDTH * TILE_HEIGHT;
  const int64_t parent_bytes = (tiles * TILE_NODES + 1) * kNodeBytes;
  const View layout = in.memory == Memory::host ? in.packed_at(nullptr) : in;
  const int64_t gradient_bytes = is_grey_sobel3(job, layout) ? 0 : in.width * in.height * kGradientBytes;
  const int64_t batch = lane.batch_size(
      std::min(in.depth, divide_up(kBatchPixels, pixels)),
      tiles * TILE_UNITS * kWordBytes + parent_bytes + gradient_bytes + transfer_bytes(in, out),
      std::max({parent_bytes, gradient_bytes, largest_transfer(in, out)}), pixels);
  lane.for_batches(in, out, batch, tally,
                   [&](const View &from, const View &to) { find_edges(lane, job, from, to); });
}

}  // namespace gpuimg::gpu
