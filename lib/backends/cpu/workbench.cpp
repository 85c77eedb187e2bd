#include "backends/cpu/workbench.hpp"

#include "kernels/cpu/denoise/stripes.hpp"

namespace gpuimg::cpu {
namespace {

constexpr int64_t kLeastPointsPerThread = 1 << 13;
// With a solve's buffers.
constexpr int64_t kBytesPerPixel = Workbench::kBytesPerPixel + 28;
// For planes that are treated side by side, unless a memory limit allows less.
constexpr int64_t kMostBytes = int64_t{1} << 30;

float in_units(double sample, const Units &units) {
  const double value = (sample - units.offset) * units.scale;
  return std::abs(value) <= units.farthest ? static_cast<float>(value) : NAN;
}

class CpuWorkbench : public Workbench {
 public:
  CpuWorkbench(Workbenches::Areas &areas, Denoiser &denoiser, Workers &workers, int64_t threads)
      : areas_(areas), denoiser_(denoiser), workers_(workers), threads_(threads) {}

  void reserve(Area area, int64_t floats) override { buffer(area).reserve<float>(floats + MOST_LANES); }

  void upload(std::span<const float> values, Area area, int64_t offset) override {
    std::ranges::copy(values, floats(area) + offset);
  }

  const float *download(int64_t /*floats*/) override { return floats(Area::results); }

  void load(const View &in, const Units &units, Area area, int64_t pitch) override {
    float *plane = floats(area);
    for_rows(in.width, in.height, [&, units](int64_t first, int64_t end) {
      std::vector<double> row(in.width);
      for (int64_t y = first; y < end; ++y) {
        read_row(in, y, row.data());
        std::ranges::transform(row, plane + y * pitch,
                               [units](double value) { return in_units(value, units); });
      }
    });
  }

  void store(Area area, int64_t pitch, const Units &units, const Limit &limit, const View &in,
             const View &out) override {
    const float *plane = floats(area);
    const auto result = [units, limit, step = 1 / units.scale](double sample, float value) {
      return limit(std::isnan(value) || value == in_units(sample, units) ? sample
                                                                         : units.offset + value * step);
    };
    for_rows(in.width, in.height, [&](int64_t first, int64_t end) {
      std::vector<double> row(in.width);
      for (int64_t y = first; y < end; ++y) {
        read_row(in, y, row.data());
        std::transform(row.begin(), row.end(), plane + y * pitch, row.begin(), result);
        write_row(row.data(), out, y);
      }
    });
  }

  int solve(DenoiseJob job, Area guide, Area area, int64_t width, int64_t height, int64_t pitch) override {
    job.guide = plane_view(floats(guide), width, height, pitch);
    Progress unreported;
    SliceTally tally(unreported);
    const View plane = plane_view(floats(area), width, height, pitch);
    denoiser_.run(job, plane, plane, tally);
    return tally.most_steps();
  }

 private:
  void run(const StripeLaunch &launch, const void *parameters, size_t /*size*/) override {
    float *from = floats(launch.from);
    float *to = floats(launch.to);
    const int64_t cost = launch.kernel == StripeKernel::transform_columns ? TRANSFORMED_ROWS : 1;
    for_rows(launch.columns * cost, launch.rows, [&](int64_t first, int64_t end) {
      run_stripe_kernel(launch.kernel, {parameters, static_cast<i32>(launch.columns), static_cast<i32>(first),
                                        static_cast<i32>(end), from, to});
    });
  }

  void for_rows(int64_t columns, int64_t rows, const std::function<void(int64_t, int64_t)> &task) {
    const int64_t parts = std::min({columns * rows / kLeastPointsPerThread, threads_, rows});
    if (parts > 1) {
      workers_.for_ranges(rows, parts, task);
    } else {
      task(0, rows);
    }
  }

  Buffer &buffer(Area area) { return areas_.at(static_cast<size_t>(area)); }
  float *floats(Area area) { return buffer(area).reserve<float>(0); }

  Workbenches::Areas &areas_;
  Denoiser &denoiser_;
  Workers &workers_;
  int64_t threads_;
};

}  // namespace

void Workbenches::treat(const View &in, const View &out, SliceTally &tally, const SliceTask &task) {
  Workers &workers = *host_.workers;
  const int64_t memory = host_.memory_limit > 0 ? std::min(host_.memory_limit, kMostBytes) : kMostBytes;
  const int64_t at_once = std::clamp<int64_t>(memory / (in.width * in.height * kBytesPerPixel), 1,
                                              std::min<int64_t>(workers.count(), in.depth));
  std::atomic<int64_t> next = 0;
  workers.for_each(at_once, [&](int64_t /*lane*/) {
    auto areas = areas_.lease();
    CpuWorkbench bench(*areas, denoiser_, workers, divide_up(workers.count(), at_once));
    try {
      for (int64_t z = next++; z < in.depth; z = next++) {
        task(bench, in.slice(z), out.slice(z), z);
        if (in.has_alpha) {
          copy_alpha(in.slice(z), out.slice(z));
        }
        tally.finish(1);
      }
    } catch (...) {
      next = in.depth;
      areas.discard();  // to leave room for smaller blocks
      throw;
    }
  });
}

}  // namespace gpuimg::cpu
