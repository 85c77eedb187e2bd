#include "canny/canny.hpp"

#include "canny/edge_points.hpp"
#include "canny/thresholds.hpp"
#include "runtime/page_batches.hpp"

namespace gpuimg {
namespace {

Workload workload_of(const View &in, const CannySettings &settings) {
  // The cost of a pixel relative to 8 bits at aperture 3. The ratios are about the same on all devices.
  const bool is_usual = in.type == SampleType::u8 && settings.aperture == 3;
  const int effort = (is_usual ? 1 : 3) + static_cast<int>(std::ceil(settings.sigma));
  return {.operation = Operation::canny,
          .slices = in.depth,
          .slice_pixels = in.width * in.height * in.colour_channels() * effort,
          .slice_bytes = in.slice_bytes() + in.width * in.height,
          .variant = 8 * settings.aperture + (settings.l2 ? 1 : 0) + (settings.mask ? 2 : 0) +
                     (settings.has_plain_thresholds() ? 0 : 4)};
}

// One call, whether its frames come at once or in batches.
class CannyRun {
 public:
  CannyRun(Context &context, const View &shape, const CannySettings &settings, const CallSettings &call,
           Report &report)
      : context_(context),
        settings_(settings),
        call_(call),
        report_(report),
        placement_(context, workload_of(shape, settings), call, shape, report),
        progress_(call.progress, shape.depth),
        locator_(settings.sigma) {}

  // `first` is the number of the first of these frames in the call.
  void process(CannyJob job, const View &in, const View &out, int64_t first) {
    if (settings_.has_plain_thresholds()) {
      set_thresholds(job, *settings_.thresholds);
      report_thresholds(*settings_.thresholds);
    }
    if (settings_.on_points == nullptr) {
      find_edges(job, in, out, first);
      return;
    }
    for (int64_t z = 0; z < in.depth; ++z) {
      locator_.read_frame(context_.cpu(), job, in.slice(z));
      find_edges(job, in.slice(z), out.slice(z), first + z);
      const std::vector<gpuimg_edge_point> &points = locator_.locate(out.slice(z));
      if (settings_.on_points(call_.progress.user_data, first + z, points.data(), points.size()) != 0) {
        fail(GPUIMG_ERROR_CANCELLED, "cancelled by the points callback");
      }
    }
  }

 private:
  void find_edges(const CannyJob &job, const View &in, const View &out, int64_t first) {
    placement_.run(in, out, progress_,
                   [&](Device &device, const View &from, const View &to, SliceTally &tally) {
                     if (settings_.has_plain_thresholds()) {
                       device.canny(job, from, to, call_.stream, tally);
                       return;
                     }
                     for (int64_t z = 0; z < from.depth; ++z) {
                       const View frame = from.slice(z);
                       const Thresholds thresholds =
                           measure_thresholds(placement_.reader(), job, settings_, frame, call_.stream);
                       if (first == 0 && frame.offset == in.offset) {
                         report_thresholds(thresholds);
                       }
                       CannyJob own = job;
                       set_thresholds(own, thresholds);
                       device.canny(own, frame, to.slice(z), call_.stream, tally);
                     }
                   });
  }

  void report_thresholds(Thresholds thresholds) {
    report_.numbers["low"] = thresholds.low;
    report_.numbers["high"] = thresholds.high;
  }

  Context &context_;
  const CannySettings &settings_;
  const CallSettings &call_;
  Report &report_;
  Placement placement_;
  Progress progress_;
  EdgeLocator locator_;
};

}  // namespace

void canny(Context &context, const View &in, const View &out, const CannySettings &settings,
           const CallSettings &call, Report &report) {
  check_argument(out.type == SampleType::u8 && out.channels == 1,
                 "out must have one channel of 8-bit samples");
  const CannyJob job = make_canny_job(context, settings, in, "in");
  CannyRun(context, in, settings, call, report).process(job, in, out, 0);
}

void canny(Context &context, const PageSource &source, PageSink &sink, const CannySettings &settings,
           const CallSettings &call, Report &report) {
  sink.inherit(source);
  PageBatches batches(context, source);
  CannyRun run(context, batches.shape(), settings, call, report);
  Image edges;
  batches.for_each([&](const View &frames, int64_t first) {
    View shape = frames.channel(0);
    shape.type = SampleType::u8;
    const View &out = edges.reshape(shape);
    run.process(make_canny_job(context, settings, frames, source.describe(first)), frames, out, first);
    sink.write(out, report);
  });
}

}  // namespace gpuimg
