#include "denoise/denoise.hpp"

#include "core/limits.hpp"
#include "denoise/noise_spectrum.hpp"
#include "runtime/page_batches.hpp"

namespace gpuimg {
namespace {

// About ten seconds of one core. Measuring FFT plans takes one, and gains up to a quarter.
constexpr double kPatientPixelSteps = 1.5e9;

Workload workload_of(const View &in, SampleType out_type, const DenoiseSettings &settings) {
  const int64_t grid_pixels = make_axis(in.width, settings.periodic).layout.grid *
                              make_axis(in.height, settings.periodic).layout.grid;
  return {.operation = Operation::denoise,
          .slices = in.depth,
          .slice_pixels = grid_pixels * in.colour_channels(),
          .slice_bytes = in.width * in.height * in.channels * (sample_size(in.type) + sample_size(out_type)),
          .steps = settings.iterations - 1,  // the start, b = 0, counts as the first
          .needs_f64 = settings.precision == SampleType::f64 || in.type == SampleType::f64 ||
                       out_type == SampleType::f64};
}

// One call, whether its slices come at once or in batches: measure them all if need be, then process them.
class DenoiseRun {
 public:
  DenoiseRun(Context &context, const View &shape, SampleType out_type, const DenoiseSettings &settings,
             const CallSettings &call, Report &report)
      : context_(context),
        settings_(settings),
        stream_(call.stream),
        report_(report),
        workload_(workload_of(shape, out_type, settings)),
        placement_(context, workload_, call, shape, report),
        progress_(call.progress, shape.depth * (shape.colour_channels() * workload_.steps + 1)) {}

  [[nodiscard]] bool must_measure() const {
    return (settings_.scaling != Scaling::none && !settings_.range) ||
           (!settings_.noise.kernel && !settings_.rms);
  }

  void measure(const View &in) {
    progress_.advance(0);
    const Stopwatch stopwatch;
    moments_.merge(placement_.reader().measure(in, {}, stream_));
    report_.numbers["compute_ms"] += stopwatch.ms();
  }

  void process(const View &in, const View &out) {
    const Axis x = make_axis(in.width, settings_.periodic);
    const Axis y = make_axis(in.height, settings_.periodic);
    check_memory_limit(x.layout.grid * y.layout.grid);
    DenoiseJob job{
        .spectrum = noise_spectrum(context_, settings_.noise, x, y),
        .precision = settings_.precision,
        .steps = workload_.steps,
        .beta = settings_.beta,
        .relaxation = settings_.relaxation,
        .patient = workload_.pixels() * workload_.steps / context_.workers().count() > kPatientPixelSteps};
    set_scale(job);
    set_weight(job);
    report_.numbers["iterations"] = settings_.iterations;
    placement_.run(in, out, progress_,
                   [&](Device &device, const View &from, const View &to, SliceTally &tally) {
                     device.denoise(job, from, to, stream_, tally);
                   });
  }

  void finish() { progress_.complete(); }

 private:
  // The least that any device needs for one plane, checked before the spectrum takes its share.
  void check_memory_limit(int64_t grid_pixels) const {
    constexpr int64_t kLeastPlanes = 5;
    check_working_memory(kLeastPlanes * grid_pixels * sample_size(settings_.precision),
                         context_.host().memory_limit);
  }

  void set_scale(DenoiseJob &job) {
    if (settings_.scaling == Scaling::none) {
      return;
    }
    const Range range =
        settings_.range.value_or(moments_.count > 0 ? Range{moments_.min, moments_.max} : Range{});
    job.offset = settings_.scaling == Scaling::range ? range.min : 0;
    job.scale = range.max != job.offset ? std::abs(range.max - job.offset) : 1;
    report_.numbers["range_min"] = range.min;
    report_.numbers["range_max"] = range.max;
  }

  void set_weight(DenoiseJob &job) {
    if (settings_.noise.kernel) {
      return;
    }
    const double deviation = std::sqrt(moments_.squared_deviations / std::max(moments_.count, 1.0));
    job.weight = settings_.rms.value_or(std::hypot(deviation, moments_.mean - job.offset) / job.scale);
    check_argument(std::isfinite(job.weight) && std::isfinite(job.scale),
                   "the samples are too large to be scaled; divide the image by a constant first");
    report_.numbers["rms"] = job.weight;
    report_.texts["filters"] = filter_flags(settings_.noise.filters);
  }

  Context &context_;
  const DenoiseSettings &settings_;
  Stream stream_;
  Report &report_;
  Workload workload_;
  Placement placement_;
  Progress progress_;
  Moments moments_;
};

}  // namespace

void denoise(Context &context, const View &in, const View &out, const DenoiseSettings &settings,
             const CallSettings &call, Report &report) {
  check_argument(in.channels == out.channels, "out has ", out.channels, " channels, but in has ",
                 in.channels);
  DenoiseRun run(context, in, out.type, settings, call, report);
  if (run.must_measure()) {
    run.measure(in);
  }
  run.process(in, out);
}

void denoise(Context &context, const PageSource &source, PageSink &sink, const DenoiseSettings &settings,
             const CallSettings &call, Report &report) {
  sink.expect(source.count());
  PageBatches batches(context, source);
  DenoiseRun run(context, batches.shape(), batches.shape().type, settings, call, report);
  if (run.must_measure()) {
    batches.for_each([&](const View &slices, int64_t /*first*/) { run.measure(slices); });
  }
  batches.for_each([&](const View &slices, int64_t /*first*/) {
    run.process(slices, slices);
    for (int64_t z = 0; z < slices.depth; ++z) {
      sink.write(slices.slice(z), report);
    }
  });
  run.finish();
}

}  // namespace gpuimg
