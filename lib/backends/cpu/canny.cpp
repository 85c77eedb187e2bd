#include "backends/cpu/canny.hpp"

#include "backends/cpu/row_strips.hpp"
#include "core/limits.hpp"
#include "kernels/cpu/canny/run_labels.hpp"
#include "kernels/cpu/canny/thinning.hpp"

namespace gpuimg::cpu {
namespace {

// A smaller band takes less time than waking another thread for it.
constexpr int64_t kLeastBandPixels = 1 << 15;
constexpr int64_t kLeastBandRows = 16;
constexpr int64_t kStripRows = 96;
constexpr int64_t kPlanes = 3;

BitPlanes lay_out_planes(const View &frame, Buffer &memory) {
  BitPlanes planes;
  planes.words = divide_up(frame.width, BitPlanes::kWordBits);
  planes.pitch = round_up(planes.words, BitPlanes::kVectorWords) + 2;
  const int64_t plane_words = frame.height * planes.pitch;
  planes.weak = memory.reserve<uint64_t>(kPlanes * plane_words) + 1;
  planes.edge = planes.weak + plane_words;
  planes.written = planes.edge + plane_words;
  return planes;
}

// How many steps a flood fill may take before run labelling would be faster. Photographs seldom need that
// many. More threads make labelling cheaper, but not in proportion, since it has barriers and a serial part.
int64_t flood_budget(const BitPlanes &planes, int64_t height, int64_t bands) {
  if (!RunLabels::can_label(planes, height)) {
    return INT64_MAX / 2;
  }
  return static_cast<int64_t>(static_cast<double>(height * planes.words) / (2 * std::sqrt(bands)));
}

}  // namespace

void EdgeFinder::run(const CannyJob &job, const View &in, const View &out, SliceTally &tally) {
  Workers &workers = *host_.workers;
  const int64_t plane_bytes = kPlanes * divide_up(in.width, 8) * in.height;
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

// Each strip is written while it is in the cache, and what grows into it later is added at the end. In place,
// nothing is written until the whole frame has been read.
void EdgeFinder::run_frame(const CannyJob &job, const View &in, const View &out, int64_t bands) {
  const auto scratch = scratch_.lease();
  scratch->bands.resize(std::max<size_t>(scratch->bands.size(), bands));
  const BitPlanes planes = lay_out_planes(in, scratch->planes);
  const auto band = [&](int64_t i) { return Band{in.height * i / bands, in.height * (i + 1) / bands}; };
  Workers &workers = *host_.workers;
  int64_t budget = flood_budget(planes, in.height, bands);
  std::atomic<bool> settled = true;
  const bool writes_early = out.x_stride == 1 && in.at(0, 0) != out.at(0, 0);
  workers.for_each(bands, [&](int64_t i) {
    BandScratch &own = scratch->bands[i];
    int64_t own_budget = budget;
    for_strips(band(i), std::max(kStripRows, 4 * thinning_reach(job)), [&](Band strip) {
      thin(job, in, strip, planes, writes_early ? &out : nullptr, own);
      if (!grow_in_strip(planes, band(i).begin, strip, own_budget, own.hysteresis)) {
        settled = false;
      }
      if (writes_early) {
        write_edges(planes, strip, out);
      }
    });
  });
  budget *= 2;
  for (int64_t i = 1; i < bands && settled; ++i) {
    settled = grow_across_seam(planes, band(i).begin, in.height, budget, scratch->bands[0].hysteresis);
  }
  if (!settled) {
    const RunLabels labels(planes, in.height, scratch->labels);
    workers.for_each(bands, [&](int64_t i) { labels.join_in_band(band(i)); });
    labels.join_across_seams(bands, band);
    workers.for_each(bands, [&](int64_t i) { labels.settle(band(i)); });
  }
  workers.for_each(bands, [&](int64_t i) {
    if (writes_early) {
      write_new_edges(planes, band(i), out);
      return;
    }
    for_strips(band(i), kStripRows, [&](Band rows) {
      RowStrip edges(out, rows, scratch->bands[i].strip);
      write_edges(planes, rows, edges.view());
      edges.store();
    });
  });
}

void EdgeFinder::thin(const CannyJob &job, const View &in, Band strip, const BitPlanes &planes,
                      const View *soon_written, BandScratch &scratch) {
  const int64_t reach = thinning_reach(job);
  RowStrip rows(in, {strip.begin - reach, strip.end + reach}, scratch.strip);
  const View &frame = rows.load();
  if (job.in_floats) {
    scratch.reals.thin(job, frame, strip, planes, soon_written);
  } else if (!thin_grey_band(job, frame, strip, planes, soon_written, scratch.grey)) {
    thin_band(job, frame, strip, planes, soon_written, scratch.integers);
  }
  std::optional<RowStrip> mask;
  trim_planes(planes, strip, in.width,
              job.mask != nullptr ? &mask.emplace(*job.mask, strip, scratch.mask_strip).load() : nullptr);
}

void EdgeFinder::for_row_ranges(const CannyJob &job, const View &frame, int64_t rows,
                                const std::function<void(RealGradients &, int64_t)> &visit) {
  const int64_t parts = std::clamp<int64_t>(rows * frame.width / kLeastBandPixels, 1, host_.workers->count());
  host_.workers->for_ranges(rows, parts, [&](int64_t begin, int64_t end) {
    const auto gradients = gradients_.lease();
    gradients->start(job, frame);
    for (int64_t row = begin; row < end; ++row) {
      visit(*gradients, row);
    }
  });
}

std::vector<float> EdgeFinder::sample_magnitudes(const CannyJob &job, const View &frame,
                                                 const Lattice &lattice) {
  std::vector<float> magnitudes(int64_t{lattice.rows} * lattice.columns);
  for_row_ranges(job, frame, lattice.rows, [&](RealGradients &gradients, int64_t row) {
    gradients.sample(lattice, static_cast<i32>(row), &magnitudes[row * lattice.columns]);
  });
  return magnitudes;
}

void EdgeFinder::gradients(const CannyJob &job, const View &frame, float *gx, float *gy) {
  for_row_ranges(job, frame, frame.height, [&](RealGradients &gradients, int64_t y) {
    const RealRow row = gradients.row(y);
    std::copy_n(row.gx, frame.width, gx + y * frame.width);
    std::copy_n(row.gy, frame.width, gy + y * frame.width);
  });
}

}  // namespace gpuimg::cpu
