#include "backends/gpu/operations.hpp"
#include "backends/parameters.hpp"

namespace gpuimg::gpu {
namespace {

// Enough to keep the memory busy, and few enough for the host to merge in no time.
constexpr int64_t kMaxRowsAtOnce = 512;

template <class Wide>
Moments measure_as(Lane &lane, const View &in, const SampleCurve &curve) {
  const int64_t rows = in.height * in.depth * in.colour_channels();
  const int64_t threads = std::min(rows, kMaxRowsAtOnce) * MEASURE_LANES;
  std::vector<std::array<Wide, MOMENT_FIELDS>> parts(threads);
  const auto bytes = static_cast<int64_t>(parts.size() * sizeof parts[0]);
  lane.launch({.kernel = Kernel::measure, .threads = threads}, in.data, strided(in), lane.wide(curve.shift),
              lane.wide(curve.floor), i32{curve.log}, rows, static_cast<u32>(threads),
              lane.scratch(Slot::in, bytes));
  lane.download(Slot::in, parts.data(), bytes);
  Moments all;
  for (const auto &part : parts) {
    all.merge({part[0], part[1], part[2], part[3], part[4]});
  }
  return all;
}

}  // namespace

Moments measure(Lane &lane, const View &in, const SampleCurve &curve) {
  if (lane.is_captured()) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "the image's range and rms cannot be measured during graph capture; give them in the options");
  }
  return lane.limits().has_f64 ? measure_as<double>(lane, in, curve) : measure_as<float>(lane, in, curve);
}

void download(Lane &lane, const View &from, const View &to) {
  if (lane.is_captured()) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "the image cannot be examined during graph capture; give the filters in the options");
  }
  const View packed = from.packed_at(lane.scratch(Slot::out, from.slice_bytes() * from.depth));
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
