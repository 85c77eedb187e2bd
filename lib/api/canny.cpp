#include "canny/canny.hpp"

#include "api/call_settings.hpp"
#include "api/files.hpp"
#include "api/image.hpp"

using namespace gpuimg;

namespace {

CannySettings read_settings(const gpuimg_canny_options &options) {
  CannySettings settings{.aperture = options.aperture, .l2 = options.l2 != 0};
  if (options.has_thresholds != 0 || options.low != 0 || options.high != 0) {
    settings.low = options.low;
    settings.high = options.high;
  }
  return settings;
}

}  // namespace

void gpuimg_canny_options_init(gpuimg_canny_options *options, size_t struct_size) {
  write_struct({.aperture = CannySettings{}.aperture}, options, struct_size);
}

gpuimg_status gpuimg_canny(gpuimg_context *context, const gpuimg_image *in, const gpuimg_image *out,
                           const gpuimg_canny_options *options, gpuimg_report *report) {
  return guarded(report, [&](Report &result) {
    const gpuimg_canny_options given = read_options(options, gpuimg_canny_options_init);
    const View from = read_image(in, "in");
    const View to = read_image(out, "out");
    check_output(from, to);
    canny(context_of(context), from, to, read_settings(given), read_call_settings(given, from.memory),
          result);
  });
}

gpuimg_status gpuimg_canny_file(gpuimg_context *context, gpuimg_reader *reader, gpuimg_writer *writer,
                                const gpuimg_canny_options *options, gpuimg_report *report) {
  return guarded(report, [&](Report &result) {
    const gpuimg_canny_options given = read_options(options, gpuimg_canny_options_init);
    const PageSource &source = source_of(reader);
    canny(context_of(context), source, sink_of(writer), read_settings(given),
          read_call_settings(given, Memory::host), result);
  });
}
