#include "canny/canny.hpp"

#include "runtime/page_batches.hpp"

namespace gpuimg {
namespace {

void check_input(const View &in, std::string_view name) {
  if (in.type != SampleType::u8) {
    fail(GPUIMG_ERROR_UNSUPPORTED, name, " has ", sample_name(in.type),
         " samples, but Canny takes unsigned 8-bit ones; convert it first");
  }
}

Workload workload_of(const View &in, const CannySettings &settings) {
  return {.operation = Operation::canny,
          .slices = in.depth,
          .slice_pixels = in.width * in.height * in.colour_channels(),
          .slice_bytes = in.width * in.height * (in.channels + 1),
          .variant = 2 * settings.aperture + (settings.l2 ? 1 : 0)};
}

// One call, whether its frames come at once or in batches.
class CannyRun {
 public:
  CannyRun(Context &context, const View &shape, const CannySettings &settings, const CallSettings &call,
           Report &report)
      : job_(make_canny_job(settings)),
        stream_(call.stream),
        placement_(context, workload_of(shape, settings), call, shape, report),
        progress_(call.progress, shape.depth) {
    report.numbers["low"] = settings.low;
    report.numbers["high"] = settings.high;
  }

  void process(const View &in, const View &out) {
    placement_.run(in, out, progress_,
                   [&](Device &device, const View &from, const View &to, SliceTally &tally) {
                     device.canny(job_, from, to, stream_, tally);
                   });
  }

 private:
  CannyJob job_;
  Stream stream_;
  Placement placement_;
  Progress progress_;
};

}  // namespace

void canny(Context &context, const View &in, const View &out, const CannySettings &settings,
           const CallSettings &call, Report &report) {
  check_input(in, "in");
  check_argument(out.type == SampleType::u8 && out.channels == 1,
                 "out must have one channel of 8-bit samples");
  CannyRun(context, in, settings, call, report).process(in, out);
}

void canny(Context &context, const PageSource &source, PageSink &sink, const CannySettings &settings,
           const CallSettings &call, Report &report) {
  sink.expect(source.count());
  PageBatches batches(context, source);
  CannyRun run(context, batches.shape(), settings, call, report);
  Image edges;
  batches.for_each([&](const View &frames, int64_t first) {
    check_input(frames, source.describe(first));
    const View &out = edges.reshape(frames.channel(0));
    run.process(frames, out);
    for (int64_t z = 0; z < out.depth; ++z) {
      sink.write(out.slice(z), report);
    }
  });
}

}  // namespace gpuimg
