#include "canny/canny.hpp"

#include "api/call_settings.hpp"
#include "api/files.hpp"
#include "api/image.hpp"
#include "io/no_data_pages.hpp"

using namespace gpuimg;

namespace {

CannySettings read_settings(const gpuimg_canny_options &options) {
  check_argument(options.reserved == nullptr, "options.reserved must be null");
  CannySettings settings{.aperture = options.aperture,
                         .l2 = options.l2 != 0,
                         .quantiles = options.quantiles != 0,
                         .gradients = options.gradients != 0,
                         .sigma = options.sigma,
                         .on_points = options.on_points};
  if (options.has_thresholds != 0 || options.low != 0 || options.high != 0) {
    settings.thresholds = {options.low, options.high};
  }
  if (options.mask != nullptr) {
    settings.mask = read_image(options.mask, "mask");
  }
  check_settings(settings);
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
    const CannySettings settings = read_settings(given);
    check_argument(!settings.mask || settings.mask->memory != to.memory || !overlap(*settings.mask, to),
                   "out overlaps the mask");
    canny(context_of(context), from, to, settings, read_call_settings(given, from.memory), result);
  });
}

gpuimg_status gpuimg_canny_file(gpuimg_context *context, gpuimg_reader *reader, gpuimg_writer *writer,
                                const gpuimg_canny_options *options, gpuimg_report *report) {
  return guarded(report, [&](Report &result) {
    const gpuimg_canny_options given = read_options(options, gpuimg_canny_options_init);
    const FileSource &files = samples_of(reader);
    const NoDataSource marked(files);
    const PageSource &source = files.has_no_data() ? static_cast<const PageSource &>(marked) : files;
    canny(context_of(context), source, sink_of(writer), read_settings(given),
          read_call_settings(given, Memory::host), result);
  });
}
