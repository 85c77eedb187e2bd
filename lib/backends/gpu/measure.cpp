#include "backends/gpu/operations.hpp"
#include "backends/gpu/solver_parameters.hpp"

namespace gpuimg::gpu {
namespace {

// Enough to keep the memory busy, and few enough for the host to merge in no time.
constexpr int64_t kMaxParts = 1024;

}  // namespace

Moments measure(Lane &lane, const View &in, const SampleCurve &curve) {
  if (lane.is_captured()) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "the image's range and rms cannot be measured during graph capture; give them in the options");
  }
  const int64_t rows = in.height * in.depth * in.colour_channels();
  const int64_t parts = std::min(rows, kMaxParts);
  lane.launch({.kernel = Kernel::measure, .tiles = parts}, in.data, strided(in), lane.wide(curve.shift),
              lane.wide(curve.floor), i32{curve.log}, rows, static_cast<u32>(parts),
              lane.wide_results(parts * MOMENT_FIELDS));
  const std::vector<double> fields = lane.download_wide_results(parts * MOMENT_FIELDS);
  Moments all;
  for (auto part = fields.begin(); part != fields.end(); part += MOMENT_FIELDS) {
    all.merge({part[0], part[1], part[2], part[3], part[4]});
  }
  return all;
}

void download(Lane &lane, const View &from, const View &to) {
  if (lane.is_captured()) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "the image cannot be examined during graph capture; give the filters in the options");
  }
  const int64_t bytes = from.slice_bytes() * from.depth;
  lane.check_fits(bytes, from.width * from.height * from.depth);
  const View packed = from.packed_at(lane.scratch(Slot::out, bytes));
  for (int64_t channel = 0; channel < from.channels; ++channel) {
    copy_channel(lane, from, packed, channel);
  }
  lane.download(Slot::out, to);
}

void copy_channel(Lane &lane, const View &from, const View &to, int64_t channel) {
  lane.launch({.kernel = Kernel::copy_channel, .threads = from.width * from.height * from.depth}, from.data,
              strided(from), to.data, strided(to), static_cast<i32>(channel), static_cast<i32>(from.depth));
}

}  // namespace gpuimg::gpu
