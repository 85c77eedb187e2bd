#include "backends/gpu/operations.hpp"
#include "backends/parameters.hpp"

namespace gpuimg::gpu {
namespace {

// Enough to keep the memory busy, and few enough for the host to merge in no time.
constexpr int64_t kMaxRowsAtOnce = 512;

template <class Wide>
Moments measure_as(Lane &lane, const View &in) {
  const int64_t rows = in.height * in.depth * in.colour_channels();
  const int64_t threads = std::min(rows, kMaxRowsAtOnce) * MEASURE_LANES;
  std::vector<std::array<Wide, MOMENT_FIELDS>> parts(threads);
  const auto bytes = static_cast<int64_t>(parts.size() * sizeof parts[0]);
  lane.launch({.kernel = Kernel::measure, .threads = threads}, in.data, strided(in), rows,
              static_cast<u32>(threads), lane.scratch(Slot::in, bytes));
  lane.download(Slot::in, parts.data(), bytes);
  Moments all;
  for (const auto &part : parts) {
    all.merge({part[0], part[1], part[2], part[3], part[4]});
  }
  return all;
}

}  // namespace

Moments measure(Lane &lane, const View &in) {
  if (lane.is_captured()) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "the image's range and rms cannot be measured during graph capture; give them in the options");
  }
  return lane.limits().has_f64 ? measure_as<double>(lane, in) : measure_as<float>(lane, in);
}

}  // namespace gpuimg::gpu
