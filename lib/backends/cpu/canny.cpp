#include "backends/cpu/canny.hpp"

#include "core/limits.hpp"
#include "kernels/cpu/thinning.hpp"

namespace gpuimg::cpu {
namespace {

// A smaller band is done before another thread has woken up to take it.
constexpr int64_t kLeastBandPixels = 1 << 15;
constexpr int64_t kLeastBandRows = 16;

BitPlanes lay_out_planes(const View &frame, Buffer &memory) {
  BitPlanes planes;
  planes.words = divide_up(frame.width, BitPlanes::kWordBits);
  planes.pitch = round_up(planes.words, BitPlanes::kVectorWords) + 2;
  const int64_t plane_words = frame.height * planes.pitch;
  planes.weak = memory.reserve<uint64_t>(2 * plane_words) + 1;
  planes.edge = planes.weak + plane_words;
  return planes;
}

}  // namespace

void EdgeFinder::run(const CannyJob &job, const View &in, const View &out, SliceTally &tally) {
  Workers &workers = *host_.workers;
  const int64_t plane_bytes = divide_up(in.width, 4) * in.height;
  const int64_t at_once =
      slices_within_limit(std::min<int64_t>(workers.count(), in.depth), plane_bytes, host_.memory_limit);
  const int64_t most_bands = std::min(in.height / kLeastBandRows, in.width * in.height / kLeastBandPixels);
  const int64_t bands = std::max<int64_t>(std::min(divide_up(workers.count(), at_once), most_bands), 1);
  std::atomic<int64_t> next = 0;
  workers.for_each(at_once, [&](int64_t /*lane*/) {
    for (int64_t z = next++; z < in.depth; z = next++) {
      run_frame(job, in.slice(z), out.slice(z), bands);
      tally.finish(1);
    }
  });
}

// The whole frame is read before any of it is written, so `out` may be `in`.
void EdgeFinder::run_frame(const CannyJob &job, const View &in, const View &out, int64_t bands) {
  const auto scratch = scratch_.lease();
  scratch->bands.resize(std::max<size_t>(scratch->bands.size(), bands));
  const BitPlanes planes = lay_out_planes(in, scratch->planes);
  const auto band = [&](int64_t i) { return Band{in.height * i / bands, in.height * (i + 1) / bands}; };
  host_.workers->for_each(bands, [&](int64_t i) {
    thin_band(job, in, band(i), planes, scratch->bands[i].rows);
    grow_in_band(planes, band(i), scratch->bands[i].hysteresis);
  });
  for (int64_t i = 1; i < bands; ++i) {
    grow_across_seam(planes, band(i).begin, in.height, scratch->bands[0].hysteresis);
  }
  host_.workers->for_each(bands, [&](int64_t i) { write_edges(planes, band(i), out); });
}

}  // namespace gpuimg::cpu
