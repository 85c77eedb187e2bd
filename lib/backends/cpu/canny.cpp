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

BitPlanes lay_out_planes(const View &frame, Buffer &memory) {
  BitPlanes planes;
  planes.words = divide_up(frame.width, BitPlanes::kWordBits);
  planes.pitch = round_up(planes.words, BitPlanes::kVectorWords) + 2;
  const int64_t plane_words = frame.height * planes.pitch;
  planes.weak = memory.reserve<uint64_t>(2 * plane_words) + 1;
  planes.edge = planes.weak + plane_words;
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
  Workers &workers = *host_.workers;
  int64_t budget = flood_budget(planes, in.height, bands);
  std::atomic<bool> settled = true;
  workers.for_each(bands, [&](int64_t i) {
    BandScratch &own = scratch->bands[i];
    thin(job, in, band(i), planes, own);
    if (!grow_in_band(planes, band(i), budget, own.hysteresis)) {
      settled = false;
    }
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
    for_strips(band(i), kStripRows, [&](Band rows) {
      RowStrip edges(out, rows, scratch->bands[i].strip);
      write_edges(planes, rows, edges.view());
      edges.store();
    });
  });
}

void EdgeFinder::thin(const CannyJob &job, const View &in, Band band, const BitPlanes &planes,
                      BandScratch &scratch) {
  const auto thin_rows = [&](const CannyJob &of, const View &frame, Band rows) {
    if (of.in_floats) {
      RealGradients(of, frame, scratch.rows).thin(rows, planes);
    } else {
      thin_band(of, frame, rows, planes, scratch.rows);
    }
  };
  if (!is_column_major(in)) {
    thin_rows(job, in, band);
    return;
  }
  const int64_t halo = 1 + job.taps.radius + (job.blur ? job.blur->radius : 0);
  for_strips(band, std::max(kStripRows, 4 * halo), [&](Band rows) {
    CannyJob own = job;
    std::optional<RowStrip> mask;
    if (job.mask != nullptr) {
      own.mask = &mask.emplace(*job.mask, rows, scratch.mask_strip).load();
    }
    thin_rows(own, RowStrip(in, {rows.begin - halo, rows.end + halo}, scratch.strip).load(), rows);
  });
}

void EdgeFinder::for_row_ranges(const CannyJob &job, const View &frame, int64_t rows,
                                const std::function<void(RealGradients &, int64_t)> &visit) {
  const int64_t parts = std::clamp<int64_t>(rows * frame.width / kLeastBandPixels, 1, host_.workers->count());
  host_.workers->for_ranges(rows, parts, [&](int64_t begin, int64_t end) {
    const auto scratch = row_scratch_.lease();
    RealGradients gradients(job, frame, *scratch);
    for (int64_t row = begin; row < end; ++row) {
      visit(gradients, row);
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
