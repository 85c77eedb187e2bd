#include "denoise/denoise.hpp"

#include "api/call_settings.hpp"
#include "api/files.hpp"
#include "api/image.hpp"

using namespace gpuimg;

namespace {

NoiseModel read_noise(const gpuimg_denoise_options &options) {
  NoiseModel noise;
  if (options.psi != nullptr) {
    check_argument(options.filter_count == 0,
                   "both a kernel (psi) and filters are given; use one or the other");
    noise.kernel = read_kernel(read_host_image(options.psi, "psi"));
    return noise;
  }
  for (const gpuimg_filter &filter : read_array(options.filters, options.filter_count, "filters")) {
    check_argument(filter.kind == GPUIMG_FILTER_GABOR || filter.kind == GPUIMG_FILTER_DIRAC,
                   "a filter's kind is ", filter.kind, ", which is neither Gabor nor Dirac");
    noise.filters.push_back(
        {filter.kind == GPUIMG_FILTER_DIRAC, filter.level, filter.sigma_x, filter.sigma_y, filter.degrees});
  }
  if (noise.filters.empty()) {
    noise.filters = default_filters();
  }
  return noise;
}

Scaling read_scaling(const gpuimg_denoise_options &options) {
  switch (options.scaling) {
    case GPUIMG_SCALING_DEFAULT:
      return options.psi != nullptr ? Scaling::none : Scaling::range;
    case GPUIMG_SCALING_RANGE:
      return Scaling::range;
    case GPUIMG_SCALING_MAX:
      return Scaling::max;
    case GPUIMG_SCALING_NONE:
      return Scaling::none;
    default:
      fail(GPUIMG_ERROR_ARGUMENT, "scaling is ", options.scaling, ", which is no GPUIMG_SCALING_ value");
  }
}

DenoiseSettings read_settings(const gpuimg_denoise_options &options) {
  check_argument(options.boundary == GPUIMG_BOUNDARY_REFLECT || options.boundary == GPUIMG_BOUNDARY_PERIODIC,
                 "boundary is ", options.boundary, ", which is neither reflect nor periodic");
  check_argument(options.precision == GPUIMG_F32 || options.precision == GPUIMG_F64, "precision is ",
                 options.precision, ", which is neither GPUIMG_F32 nor GPUIMG_F64");
  DenoiseSettings settings{.noise = read_noise(options),
                           .iterations = options.iterations,
                           .beta = options.beta,
                           .relaxation = options.relaxation,
                           .periodic = options.boundary == GPUIMG_BOUNDARY_PERIODIC,
                           .scaling = read_scaling(options),
                           .precision = static_cast<SampleType>(options.precision)};
  if (options.range_min != 0 || options.range_max != 0) {
    settings.range = {options.range_min, options.range_max};
  }
  if (options.rms != 0) {
    settings.rms = options.rms;
  }
  check_settings(settings);
  return settings;
}

}  // namespace

void gpuimg_filter_init_gabor(gpuimg_filter *filter, size_t struct_size, double level, double sigma_x,
                              double sigma_y, double degrees) {
  write_struct({0, GPUIMG_FILTER_GABOR, level, sigma_x, sigma_y, degrees}, filter, struct_size);
}

void gpuimg_filter_init_dirac(gpuimg_filter *filter, size_t struct_size, double level) {
  write_struct({.kind = GPUIMG_FILTER_DIRAC, .level = level}, filter, struct_size);
}

void gpuimg_denoise_options_init(gpuimg_denoise_options *options, size_t struct_size) {
  const DenoiseSettings defaults;
  write_struct({.iterations = defaults.iterations,
                .precision = static_cast<int32_t>(defaults.precision),
                .beta = defaults.beta,
                .relaxation = defaults.relaxation},
               options, struct_size);
}

gpuimg_status gpuimg_denoise(gpuimg_context *context, const gpuimg_image *in, const gpuimg_image *out,
                             const gpuimg_denoise_options *options, gpuimg_report *report) {
  return guarded(report, [&](Report &result) {
    const gpuimg_denoise_options given = read_options(options, gpuimg_denoise_options_init);
    const View from = read_image(in, "in");
    const View to = read_image(out, "out");
    check_output(from, to);
    denoise(context_of(context), from, to, read_settings(given), read_call_settings(given, from.memory),
            result);
  });
}

gpuimg_status gpuimg_denoise_file(gpuimg_context *context, gpuimg_reader *reader, gpuimg_writer *writer,
                                  const gpuimg_denoise_options *options, gpuimg_report *report) {
  return guarded(report, [&](Report &result) {
    const gpuimg_denoise_options given = read_options(options, gpuimg_denoise_options_init);
    const PageSource &source = source_of(reader);
    denoise(context_of(context), source, sink_of(writer), read_settings(given),
            read_call_settings(given, Memory::host), result);
  });
}
