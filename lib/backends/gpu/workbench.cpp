#include "backends/gpu/operations.hpp"

namespace gpuimg::gpu {
namespace {

// With a solve's buffers.
constexpr int64_t kShareBytesPerPixel = Workbench::kBytesPerPixel + 40;

#define GPUIMG_ENTRY(name, program) Kernel::name,
constexpr std::array kKernels = {GPUIMG_STRIPE_KERNELS(GPUIMG_ENTRY)};
#undef GPUIMG_ENTRY

constexpr std::array kSlots = {Slot::first_plane, Slot::second_plane, Slot::bench_work, Slot::results};

class GpuWorkbench : public Workbench {
 public:
  // `tally` is told before the caller's own memory is written.
  GpuWorkbench(Lane &lane, SliceTally &tally) : lane_(lane), tally_(tally) {}

  void reserve(Area area, int64_t floats) override {
    lane_.check_fits(bytes(floats), floats);
    lane_.scratch(slot(area), bytes(floats));
  }

  void upload(std::span<const float> values, Area area, int64_t offset) override {
    lane_.upload(values.data(), slot(area), bytes(offset), bytes(std::ssize(values)));
  }

  const float *download(int64_t floats) override {
    return static_cast<const float *>(lane_.download_pinned(Slot::results, bytes(floats)));
  }

  void load(const View &in, const Units &units, Area area, int64_t pitch) override {
    lane_.launch({.kernel = Kernel::load_plane, .threads = in.width * in.height}, in.data, strided(in),
                 lane_.wide(units.offset), lane_.wide(units.scale), lane_.wide(units.farthest), buffer(area),
                 pitch);
  }

  void store(Area area, int64_t pitch, const Units &units, const Limit &limit, const View &in,
             const View &out) override {
    if (out.memory != Memory::host) {
      tally_.begin_writing();
    }
    lane_.launch({.kernel = Kernel::store_plane, .threads = in.width * in.height}, buffer(area), pitch,
                 lane_.wide(units.offset), lane_.wide(units.scale), lane_.wide(units.farthest),
                 lane_.wide(limit.least), lane_.wide(limit.most), in.data, strided(in), out.data,
                 strided(out));
  }

  int solve(DenoiseJob job, Area guide, Area area, int64_t width, int64_t height, int64_t pitch) override {
    job.guide = plane_view(buffer(guide), width, height, pitch);
    Progress unreported;
    SliceTally tally(unreported);
    solve_in_place(lane_, job, plane_view(buffer(area), width, height, pitch), tally);
    return tally.most_steps();
  }

 private:
  void run(const StripeLaunch &launch, const void *parameters, size_t size) override {
    const int64_t threads = launch.columns * launch.rows;
    lane_.launch({.kernel = kKernels.at(static_cast<size_t>(launch.kernel)), .threads = threads},
                 Argument{parameters, size}, static_cast<u32>(launch.columns), static_cast<u32>(threads),
                 buffer(launch.from), buffer(launch.to));
  }

  static int64_t bytes(int64_t floats) { return floats * int64_t{sizeof(float)}; }
  static Slot slot(Area area) { return kSlots.at(static_cast<size_t>(area)); }
  void *buffer(Area area) { return lane_.scratch(slot(area), 1); }

  Lane &lane_;
  SliceTally &tally_;
};

}  // namespace

Share treat_share(const View &in, const View &out) {
  return {1, in.width * in.height * kShareBytesPerPixel + transfer_bytes(in, out)};
}

void treat(Lane &lane, const View &in, const View &out, int64_t slice, SliceTally &tally,
           const SliceTask &task) {
  if (lane.is_captured()) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "the image cannot be examined during graph capture; give Gabor filters or a kernel in the options");
  }
  lane.check_fits(largest_transfer(in, out), in.width * in.height);
  GpuWorkbench bench(lane, tally);
  lane.for_batches(in, out, 1, tally, [&](const View &from, const View &to) {
    task(bench, from, to, slice++);
    if (from.has_alpha) {
      copy_channel(lane, from, to, from.channels - 1);
    }
  });
}

}  // namespace gpuimg::gpu
